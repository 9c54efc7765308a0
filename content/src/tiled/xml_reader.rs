//! Translates Tiled's XML into the values of its JSON form.

use quick_xml::{
    Reader, XmlVersion,
    events::{BytesStart, Event},
};
use serde_json::{Map, Value, json};

use crate::{fields::tidy, limits};

/// An element that has begun and not yet ended.
struct Open {
    tag: String,
    fields: Map<String, Value>,
    text: String,
    line: usize,
}

/// On failure, gives the line and the cause.
pub(super) fn read(text: &str, root: &str) -> Result<Value, (usize, String)> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let (mut open, mut line, mut counted) = (Vec::<Open>::new(), 1, 0);
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event();
        let place = if event.is_err() { (reader.error_position() as usize).clamp(counted, text.len()) } else { start };
        line += text.as_bytes()[counted..place].iter().filter(|&&byte| byte == b'\n').count();
        counted = place;
        let invalid = |cause: &dyn std::fmt::Display| (line, format!("this is not valid XML: {cause}"));
        match (event.map_err(|error| invalid(&error))?, open.last_mut()) {
            (Event::Start(element), None) if element.name().0 != root => {
                return Err((line, format!("expected a Tiled <{root}>, but found <{}>", element.name().0)));
            }
            (Event::Start(element), _) => {
                if open.len() >= limits::NESTING {
                    return Err((line, format!("elements nest more than {} deep", limits::NESTING)));
                }
                open.push(Open::new(&element, line).map_err(|cause| (line, cause))?);
            }
            (Event::Text(text), Some(holder)) => holder.text += &text.xml10_content(),
            (Event::CData(text), Some(holder)) => holder.text += &text.xml10_content(),
            (Event::GeneralRef(name), Some(holder)) => {
                holder.text +=
                    &quick_xml::escape::unescape(&format!("&{};", &*name)).map_err(|error| invalid(&error))?;
            }
            (Event::End(_), _) => match (open.pop(), open.last_mut()) {
                (Some(done), Some(holder)) => holder.take_in(done),
                (done, _) => return Ok(done.map(Open::into_placed).unwrap_or_default()),
            },
            (Event::Eof, Some(holder)) => return Err(invalid(&format!("the file ends inside <{}>", holder.tag))),
            (Event::Eof, None) => return Err(invalid(&format!("it holds no <{root}>"))),
            _ => {}
        }
    }
}

/// An attribute's value, with the type that it has in JSON.
fn typed(tag: &str, name: &str, text: &str) -> Option<Value> {
    let number = |text: &str| text.trim().parse::<f64>().ok().filter(|number| number.is_finite());
    let whole = |text: &str| number(text).filter(|number| number.fract() == 0.0).map(|number| number as i64);
    match (tag, name) {
        ("property" | "item" | "text", _) => Some(text.into()),
        ("object", "width" | "height") => number(text).map(Value::from),
        ("chunk", "x" | "y") => whole(text).and_then(|number| i32::try_from(number).ok()).map(Value::from),
        ("tile", "x" | "y")
        | (_, "id" | "gid" | "firstgid" | "tileid" | "width" | "height" | "tilewidth" | "tileheight")
        | (_, "margin" | "spacing" | "columns" | "tilecount" | "duration") => {
            whole(text).and_then(|number| u32::try_from(number).ok()).map(Value::from)
        }
        (_, "x" | "y" | "offsetx" | "offsety" | "parallaxx" | "parallaxy" | "opacity" | "rotation" | "probability") => {
            number(text).map(|number| tidy(number.into()))
        }
        (_, "tile") => whole(text).map(Value::from),
        (_, "visible" | "locked" | "infinite" | "repeatx" | "repeaty" | "hflip" | "vflip" | "dflip" | "rotate") => {
            match &*text.trim().to_ascii_lowercase() {
                "1" | "true" => Some(true.into()),
                "0" | "false" => Some(false.into()),
                _ => None,
            }
        }
        (_, "terrain") => {
            text.split(',').map(|corner| if corner.is_empty() { Some(-1) } else { whole(corner) }).collect()
        }
        // Before Tiled 1.5 it was one hexadecimal digit to a colour, the first one last.
        (_, "wangid") => match text.strip_prefix("0x") {
            Some(digits) => {
                u32::from_str_radix(digits, 16).ok().map(|id| (0..8).map(|i| (id >> (i * 4)) & 15).collect())
            }
            None => text.split(',').map(|color| color.trim().parse::<u32>().ok()).collect(),
        },
        (_, "points") => (text.split_ascii_whitespace())
            .map(|point| point.split_once(',').and_then(|(x, y)| Some(json!({"x": number(x)?, "y": number(y)?}))))
            .collect(),
        _ => Some(text.into()),
    }
}

impl Open {
    fn new(element: &BytesStart, line: usize) -> Result<Self, String> {
        let (tag, mut fields) = (element.name().0.to_owned(), Map::new());
        for attribute in element.attributes() {
            let invalid = |cause: &dyn std::fmt::Display| format!("this is not valid XML: {cause}");
            let attribute = attribute.map_err(|error| invalid(&error))?;
            let text = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|error| invalid(&error))?;
            let name = attribute.key.0;
            let value =
                typed(&tag, name, &text).ok_or_else(|| format!("`{text}` is not a valid {name} of a <{tag}>"))?;
            fields.insert(name.to_owned(), value);
        }
        Ok(Self { tag, fields, text: String::new(), line })
    }

    fn into_placed(mut self) -> Value {
        self.fields.insert("line".into(), self.line.into());
        self.fields.into()
    }

    fn push(&mut self, list: &str, item: impl Into<Value>) {
        match self.fields.get_mut(list) {
            Some(Value::Array(items)) => items.push(item.into()),
            _ => _ = self.fields.insert(list.to_owned(), Value::Array(vec![item.into()])),
        }
    }

    fn set(&mut self, field: &str, value: impl Into<Value>) {
        self.fields.insert(field.to_owned(), value.into());
    }

    /// Adds a child that has ended.
    fn take_in(&mut self, mut child: Self) {
        let (tag, text) = (std::mem::take(&mut child.tag), std::mem::take(&mut child.text));
        match (&*self.tag, &*tag) {
            ("data" | "chunk", "tile") => {
                self.text += &child.fields.get("gid").and_then(Value::as_u64).unwrap_or(0).to_string();
                self.text.push(',');
            }
            ("template", _) | ("tile", "objectgroup") => self.set(&tag, child.fields),
            (_, "layer" | "objectgroup" | "imagelayer" | "group") => {
                child.set("type", if tag == "layer" { "tilelayer" } else { &tag });
                self.push("layers", child.into_placed());
            }
            ("image", "data") => self.set("imagedata", text),
            (_, "data") => {
                self.set("data", text);
                self.fields.append(&mut child.fields);
            }
            (_, "chunk") => {
                child.set("data", text);
                self.push("chunks", child.into_placed());
            }
            (_, "image") => {
                let names = [("source", "image"), ("width", "imagewidth"), ("height", "imageheight")];
                for (own, name) in names.into_iter().chain([("trans", "transparentcolor"), ("imagedata", "imagedata")])
                {
                    self.fields.extend(child.fields.remove(own).map(|value| (name.to_owned(), value)));
                }
            }
            (_, "property" | "item") => {
                child.fields.entry("value").or_insert(text.into());
                self.push(if tag == "item" { "value" } else { "properties" }, child.fields);
            }
            (_, "text") => {
                child.set("text", text);
                self.set("text", child.fields);
            }
            (_, "polygon" | "polyline") => self.set(&tag, child.fields.remove("points").unwrap_or(json!([]))),
            (_, "ellipse" | "point" | "capsule") => self.set(&tag, true),
            (_, "properties" | "animation" | "wangsets" | "terraintypes") => self.fields.append(&mut child.fields),
            (_, "tileset") => self.push("tilesets", child.into_placed()),
            (_, "frame") => self.push("animation", child.fields),
            (_, "wangcolor" | "wangedgecolor" | "wangcornercolor") => {
                self.push(&format!("{}s", &tag[4..]), child.fields)
            }
            (_, "tile" | "object" | "wangset" | "wangtile" | "terrain") => self.push(&format!("{tag}s"), child.fields),
            _ => self.set(&tag, child.fields),
        }
    }
}
