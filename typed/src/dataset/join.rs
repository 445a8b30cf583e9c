//! Joins. Keys match as Rust's `==` has it, so `None` matches `None`.

use colure_runtime::check::{Key, Ref, Token};
use colure_runtime::program::Program;

use super::Translated;
use crate::plan::{JoinKind, Keys, Step};
use crate::{Row, TypedDataset};

/// The end of a join's documentation: how it fails, and an example with these further arguments.
macro_rules! failure_and_example {
    ($method:ident, $more:literal) => {
        concat!(
            "\nAn action fails if a closure panics on a row, and with ",
            "[`Analysis`](crate::ErrorKind::Analysis) if `other` is of another session.\n\n",
            "```no_run\n",
            "# use colure::prelude::*;\n",
            "# #[derive(Row)] struct Sale { shop: i32, day: NaiveDate }\n",
            "# #[derive(Row)] struct Shop { id: i32, opened: NaiveDate }\n",
            "# fn example(sales: TypedDataset<Sale>, shops: TypedDataset<Shop>) {\n",
            "let rows = query!(sales.",
            stringify!($method),
            "(&shops, |s| s.shop, |p| p.id",
            $more,
            "));\n# }\n```"
        )
    };
}

macro_rules! joins {
    ($($(#[doc = $doc:literal])* $plain:ident, $conditional:ident: $kind:ident -> $row:ty;)*) => {$(
        $(#[doc = $doc])*
        #[doc = failure_and_example!($plain, "")]
        #[must_use]
        pub fn $plain<R: Row, K: Key>(
            &self,
            other: &TypedDataset<R>,
            key: impl Translated<(Ref<L>,), K>,
            other_key: impl Translated<(Ref<R>,), K>,
        ) -> TypedDataset<$row> {
            self.join_on(other, stringify!($plain), JoinKind::$kind, [Token::redeem(key), Token::redeem(other_key)], None)
        }

        #[doc = concat!("As [`", stringify!($plain), "`](Self::", stringify!($plain), "), where rows match only if `condition` is true of them too.")]
        #[doc = failure_and_example!($conditional, ", |s, p| s.day >= p.opened")]
        #[must_use]
        pub fn $conditional<R: Row, K: Key>(
            &self,
            other: &TypedDataset<R>,
            key: impl Translated<(Ref<L>,), K>,
            other_key: impl Translated<(Ref<R>,), K>,
            condition: impl Translated<(Ref<L>, Ref<R>), bool>,
        ) -> TypedDataset<$row> {
            let keys = [Token::redeem(key), Token::redeem(other_key)];
            self.join_on(other, stringify!($conditional), JoinKind::$kind, keys, Some(Token::redeem(condition)))
        }
    )*};
}

impl<L: Row> TypedDataset<L> {
    joins! {
        /// Each pair of rows whose keys are equal. `None` is equal to `None`.
        join, join_if: Inner -> (L, R);
        /// The pairs of [`join`](Self::join), and each row of this side that has no match.
        left_join, left_join_if: LeftOuter -> (L, Option<R>);
        /// The pairs of [`join`](Self::join), and each row of the other side that has no match.
        right_join, right_join_if: RightOuter -> (Option<L>, R);
        /// The pairs of [`join`](Self::join), and each row of either side that has no match.
        full_join, full_join_if: FullOuter -> (Option<L>, Option<R>);
        /// The rows that have a match, each once.
        semi_join, semi_join_if: LeftSemi -> L;
        /// The rows that have no match.
        anti_join, anti_join_if: LeftAnti -> L;
    }

    /// Every pair of rows.
    ///
    /// An action fails with [`Analysis`](crate::ErrorKind::Analysis) if `other` is of another
    /// session.
    ///
    /// ```no_run
    /// # use colure::prelude::*;
    /// # #[derive(Row)] struct Sale { id: i64 }
    /// # #[derive(Row)] struct Shop { name: String }
    /// # fn example(sales: TypedDataset<Sale>, shops: TypedDataset<Shop>) {
    /// let every_pair = sales.cross_join(&shops);
    /// # }
    /// ```
    #[must_use]
    pub fn cross_join<R: Row>(&self, other: &TypedDataset<R>) -> TypedDataset<(L, R)> {
        self.with(
            other,
            "cross_join",
            Step::Join { kind: JoinKind::Cross, keys: Keys::None, condition: None },
        )
    }

    fn join_on<R: Row, U>(
        &self,
        other: &TypedDataset<R>,
        name: &'static str,
        kind: JoinKind,
        keys: [Program; 2],
        condition: Option<Program>,
    ) -> TypedDataset<U> {
        self.with(other, name, Step::Join { kind, keys: Keys::Closures(keys), condition })
    }
}
