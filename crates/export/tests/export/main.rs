//! What is exported reads back, here and in an independent SGF parser.
#![cfg(test)]

mod board_file;
mod move_list;
mod pictures;
mod sgf;
mod study;
mod support;
