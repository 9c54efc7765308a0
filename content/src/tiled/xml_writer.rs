//! Translates the values of Tiled's JSON form into its XML.

use std::io::{self, Write};

use quick_xml::{
    Writer,
    events::{BytesDecl, BytesText, Event},
};
use serde_json::{Map, Value, json};

pub(crate) fn write_xml(map: &Value, out: impl Write) -> io::Result<()> {
    let mut writer = Writer::new_with_indent(out, ' ', 1);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    element(&mut writer, "map", map.as_object().cloned().unwrap_or_default())?;
    writer.get_mut().write_all(b"\n")
}

/// Where an element's text waits among its fields.
const TEXT: &str = "#text";
/// Where the tag of a wrapper's children does.
const ITEM: &str = "#item";

/// XML cannot hold most control characters, even escaped.
fn text_of(value: &Value) -> String {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    text.replace(
        |c: char| (c < ' ' && !matches!(c, '\t' | '\n' | '\r')) || matches!(c, '\u{fffe}' | '\u{ffff}'),
        "\u{fffd}",
    )
}

fn joined(items: &[Value], gap: &str, each: impl Fn(&Value) -> String) -> String {
    items.iter().map(each).collect::<Vec<_>>().join(gap)
}

fn element<W: Write>(writer: &mut Writer<W>, tag: &str, mut fields: Map<String, Value>) -> io::Result<()> {
    let (text, item) = (fields.shift_remove(TEXT), fields.shift_remove(ITEM));
    let mut take = |name: &str| fields.shift_remove(name).unwrap_or_default();
    // Several fields make up an image, and a layer's data. They come after the properties.
    let image = json!({"source": take("image"), "width": take("imagewidth"), "height": take("imageheight"),
        "trans": take("transparentcolor").as_str().map(|color| color.trim_start_matches('#'))});
    let (width, mut children) = (fields.get("width").and_then(Value::as_u64).unwrap_or(1), Vec::new());
    if let Some(cells) = fields.shift_remove("data") {
        let csv =
            |ids: &Vec<Value>| ids.chunks(width as usize).map(|row| joined(row, ",", text_of)).collect::<Vec<_>>();
        let cells = cells.as_array().map_or_else(|| text_of(&cells), |ids| csv(ids).join(",\n"));
        let [encoding, compression] = ["encoding", "compression"].map(|name| fields.shift_remove(name));
        children
            .push(("data", json!({"encoding": encoding, "compression": compression, TEXT: format!("\n{cells}\n")})));
    }
    children.extend(image["source"].is_string().then_some(("image", image)));

    let mut attributes = Vec::new();
    for (name, value) in fields {
        match (&*name, value) {
            (_, Value::Null) => {}
            ("type", _) if matches!(tag, "map" | "layer" | "objectgroup" | "imagelayer" | "group") => {}
            ("ellipse", _) => children.push(("ellipse", json!({}))),
            ("point", _) => children.push(("point", json!({}))),
            ("text", mut text) => children.push(("text", json!({"wrap": true, TEXT: text["text"].take()}))),
            ("tileoffset", offset) => children.insert(0, ("tileoffset", offset)),
            ("wangid", Value::Array(colors)) => attributes.push((name, joined(&colors, ",", text_of))),
            ("polygon" | "polyline", Value::Array(points)) => {
                let points = joined(&points, " ", |point| format!("{},{}", point["x"], point["y"]));
                children.push((if name == "polygon" { "polygon" } else { "polyline" }, json!({"points": points})));
            }
            (_, Value::Array(items)) if item.is_some() => {
                let tag =
                    ["property", "frame", "wangset"].into_iter().find(|tag| item.as_ref().is_some_and(|it| it == tag));
                children.extend(items.into_iter().map(|item| (tag.unwrap_or_default(), item)));
            }
            ("properties", items) => children.insert(0, ("properties", json!({ITEM: "property", "items": items}))),
            ("animation", items) => children.push(("animation", json!({ITEM: "frame", "items": items}))),
            ("wangsets", items) => children.push(("wangsets", json!({ITEM: "wangset", "items": items}))),
            (_, Value::Array(items)) => children.extend(items.into_iter().map(|item| (item_tag(&name, &item), item))),
            (_, Value::Bool(is)) if !matches!(tag, "property" | "item") => {
                attributes.push((name, u8::from(is).to_string()))
            }
            (_, value) => attributes.push((name, text_of(&value))),
        }
    }
    let start = writer.create_element(tag).with_attributes(attributes.iter().map(|(name, text)| (&**name, &**text)));
    match text {
        Some(text) => start.write_text_content(BytesText::new(&text_of(&text))),
        None if children.is_empty() => start.write_empty(),
        None => start.write_inner_content(|writer| {
            children.into_iter().try_for_each(|(tag, child)| match child {
                Value::Object(fields) => element(writer, tag, fields),
                _ => Ok(()),
            })
        }),
    }
    .map(drop)
}

/// The tag of an item of the list called `list`.
fn item_tag(list: &str, item: &Value) -> &'static str {
    match (list, item["type"].as_str()) {
        ("layers", Some("objectgroup")) => "objectgroup",
        ("layers", Some("imagelayer")) => "imagelayer",
        ("layers", Some("group")) => "group",
        ("layers", _) => "layer",
        ("tilesets", _) => "tileset",
        ("tiles", _) => "tile",
        ("objects", _) => "object",
        ("colors", _) => "wangcolor",
        ("wangtiles", _) => "wangtile",
        _ => "item",
    }
}
