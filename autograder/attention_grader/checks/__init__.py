"""What is right for this chapter, and why an answer is wrong."""
