//! The engines, each of which a spec can kill and start again.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use colure::{Session, SessionBuilder};
use tempfile::TempDir;

use super::{Actor, given};

/// JVM options that turn off the optimising compiler, so that short jobs finish sooner.
const QUICK_START: &str =
    "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=400m -XX:+UseParallelGC";
const ICEBERG: &str = "org.apache.iceberg:iceberg-spark-runtime-4.1_2.13:1.12.0";

/// A kind of engine.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Server {
    /// Sail, which reaches S3 by the `AWS_…` variables.
    Sail,
    /// A plain local Spark.
    Spark,
    /// A Spark driver and an executor in another process, with Delta, S3 and JDBC. Its warehouse is
    /// in each process's working directory, as if the two were on different hosts.
    Cluster,
    /// The newest Spark that Iceberg supports, with the Iceberg catalog `ice`, a Hive metastore and
    /// Delta.
    Catalogs,
    /// Spark with Delta and the Kafka connector.
    Streams,
}

impl Server {
    /// The server whose `Debug` output is `name`.
    pub fn named(name: &str) -> Self {
        let all = [Self::Sail, Self::Spark, Self::Cluster, Self::Catalogs, Self::Streams];
        all.into_iter().find(|it| format!("{it:?}") == name).expect("a kind of server")
    }

    /// The settings of a Spark for short work.
    pub fn quick_spark() -> SessionBuilder {
        Session::builder()
            .config("spark.driver.extraJavaOptions", QUICK_START)
            .config("spark.driver.memory", "2g")
            .config("spark.databricks.delta.snapshotPartitions", "2")
    }

    /// A private engine that keeps its tables in the working directory.
    pub async fn start(self) -> colure::Result<Session> {
        let here = std::env::current_dir().unwrap().display().to_string();
        let spark = Self::quick_spark();
        match self {
            Self::Sail => Session::local().await,
            Self::Spark => spark.local_spark().await,
            Self::Streams => spark.with_delta().with_kafka().local_spark().await,
            Self::Cluster => {
                let jars = format!("{}/*", given("COLURE_TEST_CLUSTER_JARS"));
                let s3 = [
                    ("endpoint", given("AWS_ENDPOINT_URL")),
                    ("endpoint.region", given("AWS_REGION")),
                    ("access.key", given("AWS_ACCESS_KEY_ID")),
                    ("secret.key", given("AWS_SECRET_ACCESS_KEY")),
                    ("path.style.access", "true".into()),
                    (
                        "aws.credentials.provider",
                        "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider".into(),
                    ),
                    ("buffer.dir", format!("{here}/s3")),
                ];
                (s3.into_iter())
                    .fold(spark, |spark, (key, value)| {
                        spark.config(format!("spark.hadoop.fs.s3a.{key}"), value)
                    })
                    .config("spark.master", "local-cluster[1,4,1536]")
                    .config("spark.sql.warehouse.dir", "/proc/self/cwd/warehouse")
                    .config("spark.executor.extraJavaOptions", QUICK_START)
                    .config("spark.driver.extraClassPath", &jars)
                    .config("spark.executor.extraClassPath", jars)
                    .with_delta()
                    .local_spark()
                    .await
            }
            Self::Catalogs => {
                spark
                    .config("spark.master", "local[4]")
                    .config("spark.sql.catalogImplementation", "hive")
                    .config("spark.sql.warehouse.dir", format!("{here}/warehouse"))
                    .config("spark.hadoop.hive.exec.dynamic.partition.mode", "nonstrict")
                    .config("spark.sql.catalog.ice", "org.apache.iceberg.spark.SparkCatalog")
                    .config("spark.sql.catalog.ice.type", "hadoop")
                    .config("spark.sql.catalog.ice.cache-enabled", "false")
                    .config("spark.sql.catalog.ice.warehouse", format!("{here}/iceberg"))
                    .package(ICEBERG)
                    .with_delta()
                    .local_spark()
                    .await
            }
        }
    }
}

/// A server in a program of its own, so that sessions reach it as a remote one.
pub struct Host {
    server: Server,
    program: &'static str,
    actor: Actor,
    /// Its URL.
    pub url: String,
    home: TempDir,
}

impl Host {
    /// `program` is the actor's executable.
    pub fn start(program: &'static str, server: Server) -> Self {
        let home = TempDir::new().unwrap();
        let (actor, url) = serve(program, server, home.path());
        Self { server, program, actor, url, home }
    }

    /// A new session, which soon gives up on a dead server.
    pub async fn session(&self) -> Session {
        Session::builder().retry_timeout(Duration::from_secs(2)).connect(&self.url).await.unwrap()
    }

    /// The engine's working directory.
    pub fn home(&self) -> &Path {
        self.home.path()
    }

    /// Kills the server's program with `SIGKILL`.
    pub fn kill(&mut self) {
        self.actor.kill();
    }

    /// Starts the server again, with the same tables and a new URL.
    pub fn restart(&mut self) {
        (self.actor, self.url) = serve(self.program, self.server, self.home.path());
    }
}

fn serve(program: &str, server: Server, home: &Path) -> (Actor, String) {
    let mut command = Command::new(program);
    command.args(["serve", &format!("{server:?}")]).current_dir(home);
    match server {
        Server::Catalogs => command.env("COLURE_SPARK_HOME", given("COLURE_TEST_ICEBERG_SPARK")),
        _ => command.env_remove("COLURE_SPARK_HOME"),
    };
    let mut actor = Actor::start(&mut command);
    let url = actor.hear().unwrap_or_else(|| panic!("{server:?} did not start"));
    (actor, url)
}
