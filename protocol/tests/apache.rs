//! Checks the crate's declarations against the `.proto` files in Apache Spark's own crate.
//!
//! Both are brought to one form: for each message, oneof or enum, a line of text for each member.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use prost::Message;
use prost_types::field_descriptor_proto::{Label, Type};
use prost_types::{DescriptorProto, EnumDescriptorProto, FieldDescriptorProto, FileDescriptorSet};
use syn::ext::IdentExt;

/// The members of each item, by its Rust path. A field reads `limit = 2: int32`.
type Items = BTreeMap<String, BTreeSet<String>>;

#[test]
fn every_declaration_is_apaches() {
    let (mut ours, apache) = (Declarations::default(), apache_items());
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap() {
        ours.read_source(&std::fs::read_to_string(file.unwrap().path()).unwrap());
    }
    assert!(ours.items["Limit"].contains("limit = 2: int32"));
    assert_eq!(ours.differences(&apache), [""; 0]);

    // The comparison must notice each way of being wrong.
    let limit = |field: &str| format!("struct Limit {{ {field} }}");
    let plan = |tags: &str| {
        format!(
            "struct Plan {{ #[prost(oneof = \"plan::OpType\", tags = \"{tags}\")] op_type: () }}
             mod plan {{ enum OpType {{ #[prost(message, tag = 1)] Root(crate::Relation) }} }}"
        )
    };
    for mistake in [
        limit("#[prost(int32, tag = 3)] limit: i32"),
        limit("#[prost(int64, tag = 2)] limit: i64"),
        limit("#[prost(int32, tag = 2)] count: i32"),
        limit("#[prost(int32, optional, tag = 2)] limit: Option<i32>"),
        limit("#[prost(message, tag = 1)] input: Option<Expression>"),
        "mod join { enum JoinType { Inner = 2 } }".to_owned(),
        plan("1, 2"),
    ] {
        let mut wrong = Declarations::default();
        wrong.read_source(&mistake);
        assert_eq!(wrong.differences(&apache).len(), 1, "{mistake}");
    }
}

/// What Rust source declares with prost's attributes.
#[derive(Default)]
struct Declarations {
    items: Items,
    /// For each oneof, the numbers that its message lists, and those that its variants have.
    listed_tags: BTreeMap<String, BTreeSet<String>>,
    variant_tags: BTreeMap<String, BTreeSet<String>>,
}

impl Declarations {
    fn differences(&self, apache: &Items) -> Vec<String> {
        let mut found = Vec::new();
        for (path, members) in &self.items {
            let Some(theirs) = apache.get(path) else {
                found.push(format!("Apache has no {path}"));
                continue;
            };
            let strangers = members.difference(theirs);
            found.extend(strangers.map(|it| format!("{path} has `{it}`, not one of {theirs:?}")));
        }
        let mislisted =
            self.listed_tags.iter().filter(|(it, tags)| self.variant_tags.get(*it) != Some(tags));
        found.extend(mislisted.map(|(path, _)| format!("`tags` differs from those of {path}")));
        found
    }

    fn read_source(&mut self, source: &str) {
        self.read_module("", &syn::parse_file(source).unwrap().items);
    }

    fn read_module(&mut self, module: &str, items: &[syn::Item]) {
        for item in items {
            match item {
                syn::Item::Mod(syn::ItemMod { ident, content: Some((_, items)), .. }) => {
                    self.read_module(&format!("{module}{ident}::"), items);
                }
                syn::Item::Struct(message) => {
                    let members = message.fields.iter().map(|it| self.field(module, it)).collect();
                    self.items.insert(format!("{module}{}", message.ident), members);
                }
                syn::Item::Enum(choice) => {
                    let path = format!("{module}{}", choice.ident);
                    let variants = choice.variants.iter();
                    let members = variants.map(|it| self.variant(module, &path, it)).collect();
                    self.items.insert(path, members);
                }
                _ => {}
            }
        }
    }

    fn field(&mut self, module: &str, field: &syn::Field) -> String {
        let (name, words) = (field.ident.as_ref().unwrap().unraw(), prost_words(&field.attrs));
        let Some(oneof) = words.get("oneof").map(|path| absolute(module, path)) else {
            return format!("{name} = {}: {}", words["tag"], our_type(module, &words, &field.ty));
        };
        let tags = words["tags"].split(", ").map(str::to_owned).collect();
        self.listed_tags.insert(oneof.clone(), tags);
        format!("{name}: oneof {oneof}")
    }

    fn variant(&mut self, module: &str, path: &str, variant: &syn::Variant) -> String {
        if let Some((_, syn::Expr::Lit(number))) = &variant.discriminant {
            return format!("{} = {}", variant.ident, text(&number.lit));
        }
        let words = prost_words(&variant.attrs);
        self.variant_tags.entry(path.to_owned()).or_default().insert(words["tag"].clone());
        let ty = our_type(module, &words, &variant.fields.iter().next().unwrap().ty);
        format!("{} = {}: {ty}", variant.ident, words["tag"])
    }
}

/// The words of `#[prost(string, tag = 1)]`, each with its value if it has one.
fn prost_words(attributes: &[syn::Attribute]) -> BTreeMap<String, String> {
    let mut words = BTreeMap::new();
    let attribute = attributes.iter().find(|it| it.path().is_ident("prost")).unwrap();
    let read = attribute.parse_nested_meta(|word| {
        let value = word.value().and_then(|value| value.parse()).map(|value| text(&value));
        words.insert(word.path.require_ident()?.to_string(), value.unwrap_or_default());
        Ok(())
    });
    read.map(|()| words).unwrap()
}

fn text(literal: &syn::Lit) -> String {
    match literal {
        syn::Lit::Str(text) => text.value(),
        syn::Lit::Int(number) => number.to_string(),
        _ => panic!("prost takes text and integers"),
    }
}

/// The derive makes sure that a scalar's Rust type fits its attribute, so the attribute is enough.
fn our_type(module: &str, words: &BTreeMap<String, String>, ty: &syn::Type) -> String {
    let is_label = |word: &&String| ["optional", "repeated"].contains(&word.as_str());
    let (kind, value) = words.iter().find(|(word, _)| *word != "tag" && !is_label(word)).unwrap();
    let name = match kind.as_str() {
        "message" => absolute(module, &innermost(ty)),
        "enumeration" => absolute(module, value),
        "map" => {
            format!("map<{}>", value.replace("message", &absolute(module, &innermost(ty))))
        }
        scalar => scalar.to_owned(),
    };
    words.keys().find(is_label).map_or(name.clone(), |label| format!("{label} {name}"))
}

/// `a::B` in `Option<Box<a::B>>`.
fn innermost(ty: &syn::Type) -> String {
    let syn::Type::Path(ty) = ty else { panic!("a field's type is a path") };
    let segments = &ty.path.segments;
    if let syn::PathArguments::AngleBracketed(list) = &segments.last().unwrap().arguments
        && let Some(syn::GenericArgument::Type(inner)) = list.args.last()
    {
        return innermost(inner);
    }
    Vec::from_iter(segments.iter().map(|it| it.ident.to_string())).join("::")
}

fn absolute(module: &str, path: &str) -> String {
    path.strip_prefix("crate::").map_or_else(|| format!("{module}{path}"), str::to_owned)
}

fn apache_items() -> Items {
    let (root, descriptors) =
        (apache_crate().join("proto"), tempfile::NamedTempFile::new().unwrap());
    let mut protoc = Command::new(std::env::var_os("PROTOC").unwrap_or("protoc".into()));
    protoc.current_dir(root).args(["-I.", "--include_imports", "spark/connect/base.proto"]);
    output(protoc.arg(format!("--descriptor_set_out={}", descriptors.path().display())));

    let mut items = Items::new();
    for file in FileDescriptorSet::decode(&*std::fs::read(descriptors).unwrap()).unwrap().file {
        add_module(&mut items, "", &file.message_type, &file.enum_type);
    }
    items
}

fn apache_crate() -> PathBuf {
    let arguments = ["metadata", "--format-version=1"];
    let metadata = output(Command::new(env!("CARGO")).args(arguments));
    let metadata: serde_json::Value = serde_json::from_slice(&metadata).unwrap();
    let mut packages = metadata["packages"].as_array().unwrap().iter();
    let package = packages.find(|it| it["name"] == "apache-spark-connect-proto").unwrap();
    Path::new(package["manifest_path"].as_str().unwrap()).with_file_name("")
}

fn output(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn add_module(
    items: &mut Items,
    module: &str,
    messages: &[DescriptorProto],
    enums: &[EnumDescriptorProto],
) {
    for choice in enums {
        let prefix = format!("{}_", choice.name().to_shouty_snake_case());
        let variants = choice.value.iter().map(|value| {
            let name = value.name().strip_prefix(&prefix).unwrap_or(value.name());
            format!("{} = {}", name.to_upper_camel_case(), value.number())
        });
        items.insert(module.to_owned() + &choice.name().to_upper_camel_case(), variants.collect());
    }
    for message in messages {
        let inner = format!("{module}{}::", message.name().to_snake_case());
        let mut members = BTreeSet::new();
        for field in &message.field {
            let (name, rest) =
                (field.name(), format!("{}: {}", field.number(), apache_type(message, field)));
            // An `optional` field is described as a oneof of its own.
            match field.oneof_index.filter(|_| !field.proto3_optional()) {
                Some(index) => {
                    let oneof = message.oneof_decl[index as usize].name();
                    let path = inner.clone() + &oneof.to_upper_camel_case();
                    members.insert(format!("{oneof}: oneof {path}"));
                    let variant = format!("{} = {rest}", name.to_upper_camel_case());
                    items.entry(path).or_default().insert(variant);
                }
                None => _ = members.insert(format!("{} = {rest}", name.to_snake_case())),
            }
        }
        items.insert(module.to_owned() + &message.name().to_upper_camel_case(), members);
        add_module(items, &inner, &message.nested_type, &message.enum_type);
    }
}

fn apache_type(message: &DescriptorProto, field: &FieldDescriptorProto) -> String {
    let mut path =
        Vec::from_iter(field.type_name().trim_start_matches(".spark.connect.").split('.'));
    let last = path.pop().unwrap();
    let mut entries = message
        .nested_type
        .iter()
        .filter(|it| it.options.as_ref().is_some_and(|it| it.map_entry()));
    if let Some(entry) = entries.find(|entry| entry.name() == last) {
        let [key, value] = [0, 1].map(|index| apache_type(entry, &entry.field[index]));
        return format!("map<{key}, {value}>");
    }
    let name = match field.r#type() {
        Type::Message | Type::Enum => {
            String::from_iter(path.iter().map(|it| it.to_snake_case() + "::"))
                + &last.to_upper_camel_case()
        }
        scalar => scalar.as_str_name().trim_start_matches("TYPE_").to_lowercase(),
    };
    match field.label() {
        Label::Repeated => format!("repeated {name}"),
        // A message may be absent whether or not it is marked.
        _ if field.proto3_optional() && field.r#type() != Type::Message => {
            format!("optional {name}")
        }
        _ => name,
    }
}
