//! Worker threads that hand jobs back in the order in which they were given.

use alloc::collections::VecDeque;
use alloc::sync::Arc;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, Sender, SyncSender, channel, sync_channel};
use std::thread;

/// A unit of work that owns its buffers, so that they can be used again.
pub(super) trait Job: Send + 'static {
    fn run(&mut self);
}

/// A job, and where to return it.
type Order<J> = (J, SyncSender<J>);

/// Threads start as jobs arrive, and end when the pool is dropped.
pub(super) struct Pool<J> {
    threads: usize,
    started: usize,
    orders: Sender<Order<J>>,
    queue: Arc<Mutex<Receiver<Order<J>>>>,
    in_flight: VecDeque<Receiver<J>>,
}

impl<J: Job> Pool<J> {
    pub fn new(threads: usize) -> Self {
        let (orders, queue) = channel();
        let queue = Arc::new(Mutex::new(queue));
        Self { threads, started: 0, orders, queue, in_flight: VecDeque::new() }
    }

    /// Two jobs a thread keep them all busy, and bound the memory.
    pub fn is_full(&self) -> bool {
        self.in_flight.len() / 2 >= self.threads
    }

    pub fn submit(&mut self, mut job: J) {
        if self.started < self.threads {
            let queue = Arc::clone(&self.queue);
            self.started += usize::from(thread::Builder::new().spawn(move || work(&queue)).is_ok());
        }
        let (done, result) = sync_channel(1);
        self.in_flight.push_back(result);
        if self.started > 0 {
            _ = self.orders.send((job, done));
        } else {
            job.run();
            _ = done.send(job);
        }
    }

    /// Waits for the oldest job.
    pub fn collect(&mut self) -> Option<J> {
        Some(self.in_flight.pop_front()?.recv().expect("a job does not panic"))
    }

    /// Abandons the jobs in flight.
    pub fn clear(&mut self) {
        while self.collect().is_some() {}
    }
}

fn work<J: Job>(queue: &Mutex<Receiver<Order<J>>>) -> Option<()> {
    loop {
        let (mut job, done) = queue.lock().ok()?.recv().ok()?;
        job.run();
        _ = done.send(job);
    }
}

#[cfg(test)]
mod tests {
    use std::thread::ThreadId;

    use super::*;

    impl Job for Option<ThreadId> {
        fn run(&mut self) {
            *self = Some(thread::current().id());
        }
    }

    /// No result would show it if all jobs ran on the caller's thread, or each on a new one.
    #[test]
    fn jobs_run_on_as_many_other_threads_as_were_asked_for() {
        let mut pool = Pool::new(3);
        for count in 1..10 {
            pool.submit(None);
            assert_eq!(pool.started, count.min(3));
            assert!(pool.collect().flatten().is_some_and(|id| id != thread::current().id()));
        }
    }
}
