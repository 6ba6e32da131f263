//! Independent jobs, on several threads where the `parallel` feature is on.

/// `job` applied to each item, with the results in the items' order.
pub fn map_each<T: Sync, R: Send>(items: &[T], job: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
    #[cfg(feature = "parallel")]
    {
        use rayon::prelude::*;
        items.par_iter().map(job).collect()
    }
    #[cfg(not(feature = "parallel"))]
    items.iter().map(job).collect()
}
