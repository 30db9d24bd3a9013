//! The real binary, run as a user runs it.

#![cfg(unix)]

#[path = "../support/files.rs"]
mod files;
mod shell;

mod commands;
mod directories;
mod habits;
mod limits;
mod safety;
