"""From a course folder to student notebooks and the autograder zip."""
