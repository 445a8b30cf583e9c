//! Programs that have no async runtime.

use colure::ErrorKind;
use colure::prelude::*;
use colure_tests::oracle::engines;
use colure_tests::{block_on, url};
use futures::TryStreamExt;

#[test]
fn a_plain_thread_writes_reads_streams_and_sees_failures() {
    for engine in engines() {
        let (session, folder) =
            (Session::connect(url(engine)).wait().unwrap(), tempfile::tempdir().unwrap());
        let path = folder.path().join("numbers");
        session.from_rows([0, 1, 2, 3]).wait().unwrap().write().parquet(&path).wait().unwrap();
        let numbers = session.read().parquet::<i32>(&path).wait().unwrap();

        let odd = query!(numbers.filter(|n| n % 2 == 1).sort_by_key(|n| *n));
        assert_eq!(odd.collect().wait().unwrap(), [1, 3]);
        let mut rows = odd.stream();
        assert_eq!([(); 3].map(|()| rows.try_next().wait().unwrap()), [Some(1), Some(3), None]);

        let failure = query!(numbers.map(|n| 6 / n)).collect().wait().unwrap_err();
        assert_eq!(failure.kind(), ErrorKind::Panic, "{failure}");
        session.close().wait().unwrap();
    }
}

#[test]
fn waiting_inside_a_runtime_is_an_error_that_says_what_to_write() {
    let error = block_on(async { async { colure::Result::Ok(()) }.wait() }).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Setup);
    assert!(error.to_string().contains("`.await`"), "{error}");
}
