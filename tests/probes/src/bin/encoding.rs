//! One-shot Hadoop encoding.

#![no_std]
#![no_main]

use hadoop_snappy::{Format, encode_into};
use probes::{bytes, keep};

probes::entry!(|| keep(encode_into(Format::Hadoop, bytes(), bytes())));
