//! Turns the pages of the manual into modules, so that rustdoc shows them.

use std::path::{Path, PathBuf};
use std::{fs, io};

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote};

/// A module for each page in the `docs` folder of the crate that is being documented.
pub fn modules() -> TokenStream {
    let root = Path::new(&std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default()).join("docs");
    modules_in(&root, Path::new("")).unwrap_or_else(|error| {
        let message = format!("cannot read the manual in {}: {error}", root.display());
        syn::Error::new(Span::call_site(), message).into_compile_error()
    })
}

fn modules_in(root: &Path, folder: &Path) -> io::Result<TokenStream> {
    let mut modules = TokenStream::new();
    for entry in fs::read_dir(root.join(folder))? {
        let page = folder.join(entry?.file_name());
        if root.join(&page).is_dir() {
            modules.extend(modules_in(root, &page)?);
        } else if let Some(name) = module_name(&page) {
            let text = with_rustdoc_links(&fs::read_to_string(root.join(&page))?, folder);
            let name = format_ident!("{name}");
            modules.extend(quote!(#[doc = #text] pub mod #name {}));
        }
    }
    Ok(modules)
}

/// `translates_time` for `translates/time.md`, or `None` for what is not a page of the manual.
fn module_name(path: &Path) -> Option<String> {
    let mut inside = PathBuf::new();
    for name in path {
        match name == ".." {
            true => inside.pop().then_some(())?,
            false => inside.push(name),
        }
    }
    let page = inside.to_str()?.strip_suffix(".md")?.trim_end_matches("/README");
    Some(page.replace(['/', '-'], "_"))
}

/// The text with each link to a page as one to its module. A link to another file of the repository
/// keeps only its words, since rustdoc has no such file.
fn with_rustdoc_links(text: &str, folder: &Path) -> String {
    let (mut done, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once("](")
        && let Some((target, after)) = after.split_once(')')
    {
        let (file, section) = target.split_at(target.find('#').unwrap_or(target.len()));
        let is_file = !file.contains(':') && file.contains(['.', '/']) && !file.contains(' ');
        done += &match (module_name(&folder.join(file)), before.rsplit_once('[')) {
            (Some(module), _) if is_file => format!("{before}](crate::manual::{module}{section})"),
            (None, Some((lead, words))) if is_file => {
                format!("{}{words}", lead.trim_end_matches('!'))
            }
            _ => format!("{before}]({target})"),
        };
        rest = after;
    }
    done + rest
}

#[test]
fn links_lead_to_modules_or_lose_their_target() {
    let text = "[a](../promise.md#null), [b](README.md), [c](#limits), [d](../../README.md), \
                ![e](chart.svg), [f](https://a.example/g.md), `all[0](x)`";
    let expected = "[a](crate::manual::promise#null), [b](crate::manual::translates), \
                    [c](#limits), d, e, [f](https://a.example/g.md), `all[0](x)`";
    assert_eq!(with_rustdoc_links(text, Path::new("translates")), expected);
}
