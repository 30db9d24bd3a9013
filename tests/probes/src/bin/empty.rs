//! What every probe costs before it calls the library.

#![no_std]
#![no_main]

probes::entry!(|| probes::keep(probes::bytes()));
