//! `query!` and `expr!`.

use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Error, Expr, ExprClosure, Ident, Pat, Type};

use crate::closure::{Translation, Translator, passed};

/// Splits off the path to the `colure` crate, which the declarative macro puts first.
fn split(input: TokenStream) -> (Option<TokenTree>, TokenStream) {
    let mut tokens: Vec<_> = input.into_iter().collect();
    // A trailing comma is allowed, as in any call.
    tokens.pop_if(|last| matches!(last, TokenTree::Punct(mark) if mark.as_char() == ','));
    let mut tokens = tokens.into_iter();
    (tokens.next(), tokens.collect())
}

pub fn query(input: TokenStream) -> TokenStream {
    let (root, input) = split(input);
    let Ok(mut chain) = syn::parse2::<Expr>(input.clone()) else { return half_typed(&root, input) };
    translate_chain(&root, &mut chain);
    chain.into_token_stream()
}

pub fn expr(input: TokenStream) -> TokenStream {
    let (root, input) = split(input);
    match syn::parse2::<Expr>(input.clone()).map(ungrouped) {
        Ok(Expr::Closure(closure)) => expand(&root, closure),
        Ok(other) => {
            let message = "`expr!` takes a closure, such as `|row| helper(row)`";
            Error::new_spanned(other, message).into_compile_error()
        }
        Err(_) => untranslated(&root, TokenStream::new(), input),
    }
}

/// Handles a chain that does not parse, such as one being typed, by wrapping each closure in its
/// own `expr!`. The broken closure still gets its parameter types, so that rustc can report the
/// error and an editor can offer completions.
fn half_typed(root: &Option<TokenTree>, chain: TokenStream) -> TokenStream {
    let is = |token: &TokenTree, wanted| matches!(token, TokenTree::Punct(punct) if punct.as_char() == wanted);
    let with_closures = |arguments: Group| {
        let (mut split, mut in_parameters) = (vec![Vec::new()], false);
        for token in arguments.stream() {
            let argument = split.last_mut().expect("there is a first argument");
            if is(&token, '|') {
                in_parameters = argument.is_empty();
            }
            if is(&token, ',') && !in_parameters {
                split.push(Vec::new())
            } else {
                argument.push(token)
            }
        }
        let split = split.into_iter().map(|argument| {
            match argument.first().is_some_and(|first| is(first, '|')) {
                true => quote!(#root::expr!(#(#argument)*)),
                false => quote!(#(#argument)*),
            }
        });
        quote_spanned!(arguments.span()=> (#(#split),*))
    };
    let translate = |token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Parenthesis => {
            with_closures(group)
        }
        other => other.into(),
    };
    chain.into_iter().map(translate).collect()
}

fn ungrouped(expr: Expr) -> Expr {
    match expr {
        Expr::Group(group) => ungrouped(*group.expr),
        other => other,
    }
}

fn translate_chain(root: &Option<TokenTree>, mut chain: &mut Expr) {
    loop {
        chain = match chain {
            Expr::MethodCall(call) => {
                let is_ours = takes_row_closures(&call.method);
                let functions = match is_dataset(&call.receiver) {
                    true => closure_positions(&call.method, call.args.len()),
                    false => 0..0,
                };
                for (position, argument) in call.args.iter_mut().enumerate() {
                    match ungrouped(argument.clone()) {
                        Expr::Path(function)
                            if functions.contains(&position) && is_item(&function) =>
                        {
                            let span = function.span();
                            let closure = syn::parse_quote_spanned!(span=> |__colure_row| #function(__colure_row));
                            *argument = Expr::Verbatim(expand(root, closure));
                        }
                        value @ (Expr::Path(_)
                        | Expr::Field(_)
                        | Expr::Index(_)
                        | Expr::Reference(_)
                        | Expr::Call(_)
                        | Expr::MethodCall(_))
                            if functions.contains(&position) =>
                        {
                            *argument = Expr::Verbatim(passed(root, &value));
                        }
                        Expr::Closure(closure) if is_ours => {
                            *argument = Expr::Verbatim(expand(root, closure))
                        }
                        // The other side of a join or a union may be a chain too.
                        Expr::Reference(_) => translate_chain(root, argument),
                        _ => {}
                    }
                }
                &mut call.receiver
            }
            Expr::Await(syn::ExprAwait { base: inner, .. })
            | Expr::Try(syn::ExprTry { expr: inner, .. })
            | Expr::Field(syn::ExprField { base: inner, .. })
            | Expr::Paren(syn::ExprParen { expr: inner, .. })
            | Expr::Reference(syn::ExprReference { expr: inner, .. })
            | Expr::Group(syn::ExprGroup { expr: inner, .. }) => inner,
            _ => return,
        };
    }
}

/// Whether a chain is still one of datasets, as far as its syntax shows.
fn is_dataset(chain: &Expr) -> bool {
    const SOURCES: [&str; 11] = [
        "parquet",
        "csv",
        "json",
        "delta",
        "table",
        "sql",
        "sql_with",
        "from_rows",
        "from_arrow",
        "kafka",
        "rate",
    ];
    match chain {
        Expr::Try(attempt) => match &*attempt.expr {
            Expr::Await(opened) => {
                matches!(&*opened.base, Expr::MethodCall(call) if SOURCES.iter().any(|name| call.method == name))
            }
            other => is_dataset(other),
        },
        Expr::Await(_) => false,
        Expr::MethodCall(syn::ExprMethodCall { receiver: inner, .. })
        | Expr::Field(syn::ExprField { base: inner, .. })
        | Expr::Paren(syn::ExprParen { expr: inner, .. })
        | Expr::Group(syn::ExprGroup { expr: inner, .. }) => is_dataset(inner),
        _ => true,
    }
}

/// The arguments of a dataset's method that are closures of one row.
fn closure_positions(method: &Ident, count: usize) -> std::ops::Range<usize> {
    match method.to_string().as_str() {
        "filter" | "partition" | "map" | "filter_map" | "flat_map" | "group_by" | "sort_by_key"
        | "distinct_by_key" | "partition_by" | "window" => 0..count,
        "watermark" | "distinct_within_watermark" => 0..1,
        "rule" => 1..count,
        name if name.contains("join") && count >= 3 => 1..3,
        _ => 0..0,
    }
}

/// Whether the path names a function or a constructor, and no variable or static.
fn is_item(function: &syn::ExprPath) -> bool {
    let last = function.path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default();
    last.contains(char::is_lowercase)
        && (function.path.get_ident().is_none() || last.starts_with(char::is_uppercase))
}

/// False for methods that handle a `Result` later in the chain, whose closures are ordinary Rust.
fn takes_row_closures(method: &Ident) -> bool {
    !["map_err", "unwrap_or_else", "inspect_err", "or_else", "and_then"]
        .iter()
        .any(|name| method == name)
}

/// `|token| token.lambda(closure, program)`. The dataset's method passes a token that carries the
/// parameters' types, which an expected result type alone would not make rustc infer.
fn expand(root: &Option<TokenTree>, mut original: ExprClosure) -> TokenStream {
    let mut closure = original.clone();
    let capture = closure.capture.take();
    let start = closure.or1_token.span;
    let Translation { prelude, program, result, .. } =
        match Translator::translate(&mut closure.inputs, &mut closure.body, start) {
            Ok(translation) => translation,
            Err(error) => {
                original.inputs.iter_mut().for_each(|parameter| annotate_group(root, parameter));
                return untranslated(
                    root,
                    error.into_compile_error(),
                    original.into_token_stream(),
                );
            }
        };
    closure.inputs.iter_mut().for_each(|parameter| annotate_group(root, parameter));
    let (token, method) = (token(), Ident::new("lambda", start));
    let body = quote_spanned!(start=> #prelude (&&&#token.#method(#closure).giving(#result)).owned_result().with(#program));
    with_token(root, capture.into_token_stream(), signature(root, &closure), body)
}

fn token() -> Ident {
    Ident::new("token", Span::mixed_site())
}

/// The token's type argument, taken from the closure's annotations. If every parameter has one, the
/// translated closure can be kept in a variable.
fn signature(root: &Option<TokenTree>, closure: &ExprClosure) -> TokenStream {
    let parameters = closure.inputs.iter().map(|parameter| match parameter {
        Pat::Type(typed) => match &*typed.ty {
            Type::Reference(syn::TypeReference { elem, .. }) => {
                quote!(#root::__private::check::Ref<#elem>)
            }
            Type::Infer(_) => quote!(_),
            ty => quote!(#root::__private::check::Own<#ty>),
        },
        _ => quote!(_),
    });
    match closure.inputs.iter().all(|parameter| matches!(parameter, Pat::Type(_))) {
        true => quote!((#(#parameters,)*)),
        false => quote!(_),
    }
}

fn with_token(
    root: &Option<TokenTree>,
    capture: TokenStream,
    signature: TokenStream,
    body: TokenStream,
) -> TokenStream {
    let (token, scope) = (token(), crate::closure::scope(root, body));
    quote! {
        #capture |#token: #root::__private::check::Token<#signature>| {
            #scope
        }
    }
}

/// Emits `error` and the closure untranslated, so that rustc still type-checks the user's code.
fn untranslated(root: &Option<TokenTree>, error: TokenStream, closure: TokenStream) -> TokenStream {
    // Constants are evaluated after type checking, so this error appears only if rustc accepts a
    // closure that `syn` could not parse.
    let message = "Colure cannot parse this closure: write out what a macro passes into it";
    let (token, program) = (token(), quote!(const { ::core::panic!(#message) }));
    with_token(
        root,
        TokenStream::new(),
        quote!(_),
        quote!(#error #token.lambda(#closure).with(#program)),
    )
}

/// Rewrites a parameter type `&[T]` as `&Group<T, _>`. Such a parameter can only be a group, and
/// that type refuses the methods that depend on order.
fn annotate_group(root: &Option<TokenTree>, parameter: &mut Pat) {
    if let Pat::Type(typed) = parameter
        && let Type::Reference(reference) = &mut *typed.ty
        && let Type::Slice(slice) = &*reference.elem
    {
        let row = &slice.elem;
        *reference.elem = syn::parse_quote_spanned!(slice.span()=> #root::Group<#row, _>);
    }
}
