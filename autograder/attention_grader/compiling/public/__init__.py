"""The public checks: what students may know, packed into their notebook with `selfcheck`."""
