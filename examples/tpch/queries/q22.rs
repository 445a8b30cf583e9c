//! Global sales opportunity: customers with a balance above the mean and no orders, by country.

use colure::prelude::*;

use crate::Tables;
use crate::rows::Customer;

#[derive(Row, Debug)]
pub struct Prospects {
    pub cntrycode: String,
    pub numcust: usize,
    pub totacctbal: Decimal,
}

#[derive(Row)]
struct Credit {
    total: Decimal,
    accounts: usize,
}

#[colure::function]
fn country_code(customer: &Customer) -> String {
    customer.phone.chars().take(2).collect()
}

pub fn query(tables: &Tables) -> TypedDataset<Prospects> {
    let customers = query!(tables.customers.filter(|c| {
        ["13", "31", "23", "29", "30", "18", "17"].contains(&country_code(c).as_str())
    }));
    let credit = query!(customers.filter(|c| c.balance > dec!(0)).aggregate(|customers| Credit {
        total: customers.iter().map(|c| c.balance).sum(),
        accounts: customers.len(),
    }));
    query!(
        customers
            .cross_join(&credit)
            .filter(|(c, credit)| c.balance * Decimal::from(credit.accounts) > credit.total)
            .map(|(c, _)| c)
            .anti_join(&tables.orders, |c| c.key, |o| o.customer_key)
            .group_by(|c| country_code(c))
            .map_groups(|code, customers| Prospects {
                cntrycode: code,
                numcust: customers.len(),
                totacctbal: customers.iter().map(|c| c.balance).sum(),
            })
            .sort_by_key(|p| p.cntrycode.clone())
    )
}
