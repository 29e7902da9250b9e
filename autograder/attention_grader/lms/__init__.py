"""The files of an LMS that list a class: gradebook exports and rosters."""
