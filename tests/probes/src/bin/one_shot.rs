//! One-shot Hadoop decoding.

#![no_std]
#![no_main]

use hadoop_snappy::{Format, decode_into};
use probes::{bytes, keep};

probes::entry!(|| keep(decode_into(Format::Hadoop, bytes(), bytes())));
