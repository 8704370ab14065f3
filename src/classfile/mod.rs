//! Class files, archives and JDK images.
