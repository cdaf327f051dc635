"""The robust kernel SVM of Maggioni and Spinelli."""
