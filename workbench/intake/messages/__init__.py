"""What is said about joined files, folders of images, tables of ratings and the screening of cases."""
