//! Two clients of one server session, and the temporary views between them.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use colure::__private::check::{Ref, Token};
use colure::__private::proto::Relation;
use colure::{Error, ErrorKind, Result, Row, Session, Translated, TypedDataset, interop};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use spark_connect_rs::client::Config;
use spark_connect_rs::{DataFrame, SparkSession, SparkSessionBuilder};

use crate::{Columns, to_error};

/// A Colure [`Session`] and a [`SparkSession`] that share one session on the server.
///
/// Conversions read no rows: each one creates a temporary view. A clone of the bridge is cheap, and
/// shares those views.
#[derive(Clone)]
pub struct Bridge {
    session: Session,
    spark: SparkSession,
    views: Arc<Mutex<Vec<String>>>,
}

impl Bridge {
    /// Opens spark-connect-rs on a session from [`Session::local`] or [`Session::local_spark`].
    ///
    /// The engine stops when the last clone of the session and of the bridge is dropped. A
    /// `DataFrame` does not keep it running.
    ///
    /// It fails with [`ErrorKind::Setup`] for the session of any other server.
    ///
    /// ```
    /// # use colure::prelude::*;
    /// # use colure_spark_connect_rs::Bridge;
    /// # use spark_connect_rs::{DataFrame, SparkSession};
    /// # async fn example() -> Result<(), Box<dyn std::error::Error>> {
    /// let bridge = Bridge::local(Session::local().await?).await?;
    /// # Ok(())
    /// # }
    /// ```
    pub async fn local(session: Session) -> Result<Self> {
        let config = local_config(&session).ok_or_else(|| {
            let message = "`Bridge::local` needs a local engine's session: use `Bridge::join`";
            Error::new(ErrorKind::Setup, message)
        })?;
        let spark = SparkSessionBuilder::from_config(config).build().await.map_err(to_error)?;
        Self::new(session, spark)
    }

    /// Opens Colure on the session of `spark`, which was built from `url`.
    ///
    /// It fails as [`Session::connect`] does.
    ///
    /// ```
    /// # use colure::prelude::*;
    /// # use colure_spark_connect_rs::Bridge;
    /// # use spark_connect_rs::{DataFrame, SparkSession};
    /// # async fn example(spark: SparkSession) -> Result<(), Box<dyn std::error::Error>> {
    /// let bridge = Bridge::join(spark, "sc://localhost:15002").await?;
    /// # Ok(())
    /// # }
    /// ```
    pub async fn join(spark: SparkSession, url: &str) -> Result<Self> {
        let user = user_id(&spark);
        let user = utf8_percent_encode(&user, NON_ALPHANUMERIC);
        let url = url.trim();
        let slash = if url.trim_start_matches("sc://").contains('/') { "" } else { "/" };
        let url = format!("{url}{slash};session_id={};user_id={user}", spark.session_id());
        Self::new(Session::connect(url).await?, spark)
    }

    /// Pairs two clients whose URLs gave them the same `session_id` and `user_id`.
    ///
    /// It fails with [`ErrorKind::Setup`] if they are in different sessions.
    ///
    /// ```
    /// # use colure::prelude::*;
    /// # use colure_spark_connect_rs::Bridge;
    /// # use spark_connect_rs::{DataFrame, SparkSession};
    /// # async fn example(session: Session, spark: SparkSession) -> Result<(), Box<dyn std::error::Error>> {
    /// let bridge = Bridge::new(session, spark)?;
    /// # Ok(())
    /// # }
    /// ```
    pub fn new(session: Session, spark: SparkSession) -> Result<Self> {
        let ours = (session.id(), interop::user_id(&session));
        if ours != (spark.session_id(), &*user_id(&spark)) {
            let message = "the two clients are in different sessions: \
                give their URLs the same `session_id` and `user_id`, or use `Bridge::join`";
            return Err(Error::new(ErrorKind::Setup, message));
        }
        Ok(Self { session, spark, views: Arc::default() })
    }

    /// Colure's client.
    ///
    /// ```
    /// # use colure::prelude::*;
    /// # use colure_spark_connect_rs::Bridge;
    /// # use spark_connect_rs::{DataFrame, SparkSession};
    /// # #[derive(Row)] struct Sale { units: i32 }
    /// # async fn example(bridge: Bridge) -> Result<(), Box<dyn std::error::Error>> {
    /// let sales = bridge.session().read().parquet::<Sale>("sales").await?;
    /// # Ok(())
    /// # }
    /// ```
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// The client of spark-connect-rs.
    ///
    /// ```
    /// # use colure::prelude::*;
    /// # use colure_spark_connect_rs::Bridge;
    /// # use spark_connect_rs::{DataFrame, SparkSession};
    /// # async fn example(bridge: Bridge) -> Result<(), Box<dyn std::error::Error>> {
    /// let frame = bridge.spark().table("sales")?;
    /// # Ok(())
    /// # }
    /// ```
    pub fn spark(&self) -> &SparkSession {
        &self.spark
    }

    /// The frame's rows, checked against `T`.
    ///
    /// It fails with [`ErrorKind::Schema`] if the columns do not fit `T`, and with
    /// [`ErrorKind::Analysis`] if the frame is of another session.
    ///
    /// ```
    /// # use colure::prelude::*;
    /// # use colure_spark_connect_rs::Bridge;
    /// # use spark_connect_rs::{DataFrame, SparkSession};
    /// # #[derive(Row)] struct Sale { units: i32 }
    /// # async fn example(bridge: Bridge, frame: DataFrame) -> Result<(), Box<dyn std::error::Error>> {
    /// let sales = bridge.dataset::<Sale>(&frame).await?;
    /// # Ok(())
    /// # }
    /// ```
    pub async fn dataset<T: Row>(&self, frame: &DataFrame) -> Result<TypedDataset<T>> {
        interop::from_view(&self.session, &self.publish(frame).await?).await
    }

    /// The dataset's rows, with a column for each field.
    ///
    /// It fails with [`ErrorKind::Analysis`] if the dataset is of another session.
    ///
    /// ```
    /// # use colure::prelude::*;
    /// # use colure_spark_connect_rs::Bridge;
    /// # use spark_connect_rs::{DataFrame, SparkSession};
    /// # #[derive(Row)] struct Sale { units: i32 }
    /// # async fn example(bridge: Bridge, sales: TypedDataset<Sale>) -> Result<(), Box<dyn std::error::Error>> {
    /// let frame = bridge.dataframe(&sales).await?;
    /// # Ok(())
    /// # }
    /// ```
    pub async fn dataframe<T: Row>(&self, dataset: &TypedDataset<T>) -> Result<DataFrame> {
        self.check_session("dataset", dataset.session().id())?;
        self.open(interop::to_relation(dataset)?).await
    }

    /// The frame's rows for which `predicate` is true, with all their columns, as
    /// [`TypedDataset::filter`] chooses them.
    ///
    /// It fails with [`ErrorKind::Schema`] if the columns do not fit `T`, and with
    /// [`ErrorKind::Analysis`] if the frame is of another session.
    ///
    /// ```
    /// # use colure::prelude::*;
    /// # use colure_spark_connect_rs::Bridge;
    /// # use spark_connect_rs::{DataFrame, SparkSession};
    /// # #[derive(Row)] struct Sale { units: i32 }
    /// # async fn example(bridge: Bridge, frame: DataFrame) -> Result<(), Box<dyn std::error::Error>> {
    /// let sold = bridge.filter(&frame, expr!(|s: &Sale| s.units > 0)).await?;
    /// # Ok(())
    /// # }
    /// ```
    pub async fn filter<T: Row>(
        &self,
        frame: &DataFrame,
        predicate: impl Translated<(Ref<T>,), bool>,
    ) -> Result<DataFrame> {
        let (ty, predicate) = (T::row_type(), Token::redeem(predicate));
        let view = self.publish(frame).await?;
        self.open(interop::filter_view(&self.session, &view, ty, &predicate).await?).await
    }

    /// Checks the frame's columns against `T`, and returns a value that turns closures over its
    /// rows into `Column`s.
    ///
    /// It fails with [`ErrorKind::Schema`] if the columns do not fit `T`, and with
    /// [`ErrorKind::Analysis`] if the frame is of another session.
    ///
    /// ```
    /// # use colure::prelude::*;
    /// # use colure_spark_connect_rs::Bridge;
    /// # use spark_connect_rs::{DataFrame, SparkSession};
    /// # #[derive(Row)] struct Sale { units: i32 }
    /// # async fn example(bridge: Bridge, frame: DataFrame) -> Result<(), Box<dyn std::error::Error>> {
    /// let sale = bridge.columns::<Sale>(&frame).await?;
    /// # Ok(())
    /// # }
    /// ```
    pub async fn columns<T: Row>(&self, frame: &DataFrame) -> Result<Columns<T>> {
        // Get the schema through a view. The one that spark-connect-rs reports lacks collations,
        // which change what `==` means.
        let view = self.publish(frame).await?;
        let binding = interop::bind(&self.session, &view, T::row_type()).await;
        self.drop_view(&view).await?;
        Ok(Columns::new(self.session.capabilities(), binding?))
    }

    /// Drops the temporary views of all conversions so far, which otherwise last as long as the
    /// session. The datasets and frames that were made from them stop working.
    ///
    /// It fails with [`ErrorKind::Connection`] if the server is out of reach.
    ///
    /// ```
    /// # use colure::prelude::*;
    /// # use colure_spark_connect_rs::Bridge;
    /// # use spark_connect_rs::{DataFrame, SparkSession};
    /// # async fn example(bridge: Bridge) -> Result<(), Box<dyn std::error::Error>> {
    /// bridge.drop_views().await?;
    /// # Ok(())
    /// # }
    /// ```
    pub async fn drop_views(&self) -> Result<()> {
        let views = self.views().clone();
        for view in views {
            self.drop_view(&view).await?;
        }
        Ok(())
    }

    async fn drop_view(&self, view: &str) -> Result<()> {
        interop::drop_view(&self.session, view).await?;
        self.views().retain(|other| other != view);
        Ok(())
    }

    /// Creates a temporary view of the frame, and returns its name.
    async fn publish(&self, frame: &DataFrame) -> Result<String> {
        self.check_session("DataFrame", frame.clone().spark_session().session_id())?;
        let view = self.new_view();
        frame.clone().create_temp_view(&view).await.map_err(to_error)?;
        Ok(view)
    }

    async fn open(&self, rows: Relation) -> Result<DataFrame> {
        let view = self.new_view();
        interop::create_view(&self.session, &view, rows).await?;
        self.spark.table(&view).map_err(to_error)
    }

    fn new_view(&self) -> String {
        let view = interop::view_name();
        self.views().push(view.clone());
        view
    }

    fn views(&self) -> MutexGuard<'_, Vec<String>> {
        self.views.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn check_session(&self, what: &str, id: &str) -> Result<()> {
        if id != self.session.id() {
            let message = format!("the {what} belongs to another session than the bridge");
            return Err(Error::new(ErrorKind::Analysis, message));
        }
        Ok(())
    }
}

/// Leaves out the `SparkSession`, whose `Debug` output contains its token.
impl fmt::Debug for Bridge {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Bridge").field(&self.session).finish()
    }
}

fn user_id(spark: &SparkSession) -> String {
    let request = spark.clone().client().analyze_plan_request_with_metadata();
    request.user_context.unwrap_or_default().user_id
}

/// The connection settings for a local engine. They are not passed as a URL, because
/// spark-connect-rs does not percent-decode the user name in one.
fn local_config(session: &Session) -> Option<Config> {
    let url = session.local_url()?;
    let (server, token) = match url.split_once("/;token=") {
        Some((server, token)) => (server, Some(token.to_owned())),
        None => (&*url, None),
    };
    let (host, port) = server.strip_prefix("sc://")?.rsplit_once(':')?;
    let config = Config { token, ..Config::new() }.host(host).port(port.parse().ok()?);
    Some(config.session_id(session.id().parse().ok()?).user_id(interop::user_id(session)))
}
