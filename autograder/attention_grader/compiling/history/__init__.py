"""What a course folder keeps from build to build: sittings, papers and rosters."""
