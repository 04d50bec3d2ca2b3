//! Bounds the work that templates cause, and shares it out among users.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::Semaphore;

use crate::error::{Code, Error, Result};

/// Jobs that run or wait. Each may hold a whole request in memory.
const MAX_JOBS: usize = 256;
const MAX_JOBS_OF_A_USER: usize = 64;
/// Fewer than the store has connections, so that changes that wait for a lock leave some for reads.
const WORKERS_FOR_CHANGES: usize = 4;

pub struct Queue {
    workers: Arc<Semaphore>,
    /// Half of the workers, so that no user's jobs can keep another's waiting.
    workers_of_a_user: usize,
    ledger: Arc<Mutex<Ledger>>,
}

#[derive(Default)]
struct Ledger {
    jobs: usize,
    /// The jobs and the workers of each user who has a job.
    users: HashMap<String, (usize, Arc<Semaphore>)>,
}

/// A job's entry in the ledger.
struct Ticket {
    ledger: Arc<Mutex<Ledger>>,
    user: String,
}

fn lock(ledger: &Mutex<Ledger>) -> MutexGuard<'_, Ledger> {
    ledger.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let mut ledger = lock(&self.ledger);
        ledger.jobs -= 1;
        match ledger.users.get_mut(&self.user) {
            Some((jobs, _)) if *jobs > 1 => *jobs -= 1,
            _ => drop(ledger.users.remove(&self.user)),
        }
    }
}

impl Queue {
    pub(super) fn for_computing() -> Self {
        Self::new(std::thread::available_parallelism().map_or(0, usize::from).max(4))
    }

    pub(super) fn for_changes() -> Self {
        Self::new(WORKERS_FOR_CHANGES)
    }

    fn new(workers: usize) -> Self {
        Self {
            workers: Arc::new(Semaphore::new(workers)),
            workers_of_a_user: workers / 2,
            ledger: Arc::default(),
        }
    }

    /// Runs `work` on a blocking thread, in its turn.
    pub async fn compute<T: Send + 'static>(
        &self,
        user: &str,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.run(user, blocking(work)).await
    }

    /// Runs `work`, which does its own computing off the async threads, in its turn.
    pub(super) async fn run<T: Send + 'static>(
        &self,
        user: &str,
        work: impl Future<Output = Result<T>> + Send + 'static,
    ) -> Result<T> {
        let (ticket, own_workers) = self.enter(user)?;
        let own = own_workers.acquire_owned().await.map_err(failed)?;
        let shared = Arc::clone(&self.workers).acquire_owned().await.map_err(failed)?;
        // A client that hangs up cannot stop a thread, so the job keeps its place until it ends.
        let job = tokio::spawn(async move {
            let _place = (ticket, own, shared);
            work.await
        });
        job.await.map_err(failed)?
    }

    fn enter(&self, user: &str) -> Result<(Ticket, Arc<Semaphore>)> {
        let mut ledger = lock(&self.ledger);
        let own_jobs = ledger.users.get(user).map_or(0, |(jobs, _)| *jobs);
        if ledger.jobs >= MAX_JOBS || own_jobs >= MAX_JOBS_OF_A_USER {
            let message = "too many checks, previews or saves are waiting; try again in a moment";
            return Err(Error::new(Code::Busy, message));
        }
        ledger.jobs += 1;
        let (jobs, workers) = (ledger.users.entry(user.to_owned()))
            .or_insert_with(|| (0, Arc::new(Semaphore::new(self.workers_of_a_user))));
        *jobs += 1;
        Ok((
            Ticket { ledger: Arc::clone(&self.ledger), user: user.to_owned() },
            Arc::clone(workers),
        ))
    }
}

/// For a job that already has its turn.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    tokio::task::spawn_blocking(work).await.map_err(failed)?
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::unavailable(&cause)
}

#[cfg(test)]
mod tests {
    use tokio::sync::watch;
    use tokio::task::yield_now;

    use super::*;

    async fn until_jobs_are(queue: &Queue, jobs: usize) {
        while lock(&queue.ledger).jobs != jobs {
            yield_now().await;
        }
    }

    #[tokio::test]
    async fn a_user_who_fills_their_share_is_refused_and_delays_nobody() {
        let (queue, (release, released)) = (Arc::new(Queue::new(4)), watch::channel(()));
        let clients = Vec::from_iter((0..MAX_JOBS_OF_A_USER).map(|_| {
            let (queue, mut released) = (Arc::clone(&queue), released.clone());
            let work = async move { released.changed().await.map_err(failed) };
            tokio::spawn(async move { queue.run("greedy", work).await })
        }));
        until_jobs_are(&queue, MAX_JOBS_OF_A_USER).await;
        assert_eq!(queue.compute("greedy", || Ok(())).await.unwrap_err().problem.code, Code::Busy);
        assert_eq!(queue.compute("other", || Ok(7)).await.unwrap(), 7);

        // Hanging up frees the places of waiting jobs, but not of running ones.
        clients.iter().for_each(|client| client.abort());
        for client in clients {
            assert!(client.await.unwrap_err().is_cancelled());
        }
        assert!(lock(&queue.ledger).jobs >= queue.workers_of_a_user.min(MAX_JOBS_OF_A_USER));
        release.send(()).unwrap();
        until_jobs_are(&queue, 0).await;
        assert!(lock(&queue.ledger).users.is_empty());
    }

    #[test]
    fn all_users_together_are_bounded() {
        let queue = Queue::new(4);
        let mut tickets = Vec::from_iter((0..MAX_JOBS).map(|n| queue.enter(&n.to_string())));
        assert!(tickets.iter().all(Result::is_ok));
        assert!(queue.enter("late").is_err());
        tickets.pop();
        assert!(queue.enter("late").is_ok());
    }
}
