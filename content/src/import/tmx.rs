//! Reads Tiled's XML formats, TMX and TSX.

use std::{collections::BTreeSet, fmt::Display, io::Read, path::Path, str::FromStr};

use base64::Engine;
use roxmltree::{Document, Node, ParsingOptions};

use super::tiled::{Block, Image, Layer, Map, Tileset};
use crate::{FileError, defs::Color, limits, text};

/// Elements that hold something which a level has no place for, and what to call it.
const NOT_KEPT: [(&str, &str); 7] = [
    ("object", "objects and tile collision shapes"),
    ("imagelayer", "image layers"),
    ("property", "custom properties"),
    ("animation", "tile animations"),
    ("wangset", "terrain sets"),
    ("terrain", "terrain sets"),
    ("tileoffset", "tile offsets"),
];
const ATTRIBUTES_NOT_KEPT: [(&str, &str); 7] = [
    ("offsetx", "layer offsets"),
    ("offsety", "layer offsets"),
    ("parallaxx", "parallax"),
    ("parallaxy", "parallax"),
    ("tintcolor", "layer tints"),
    ("mode", "blend modes"),
    ("probability", "tile probabilities"),
];

pub(super) fn read(path: &Path) -> Result<Map, FileError> {
    let mut not_kept = BTreeSet::new();
    let mut map = with_root(path, "map", &mut not_kept, read_map)?;
    map.not_kept = not_kept;
    Ok(map)
}

fn with_root<T>(
    path: &Path,
    tag: &str,
    not_kept: &mut BTreeSet<String>,
    read: impl FnOnce(Element, &mut BTreeSet<String>) -> Result<T, FileError>,
) -> Result<T, FileError> {
    let text = text::read_at_most(path, limits::IMPORT_BYTES)
        .and_then(|bytes| text::decode(&bytes))
        .map_err(|error| FileError::new(path, error))?;
    // Maps from early versions of Tiled have a DOCTYPE.
    let document = Document::parse_with_options(&text, ParsingOptions { allow_dtd: true, ..ParsingOptions::default() })
        .map_err(|error| FileError::new(path, format!("this is not valid XML: {error}")))?;
    let root = Element { node: document.root_element(), path };
    if !root.node.has_tag_name(tag) {
        return Err(root.error(format!("expected a Tiled <{tag}>, but found <{}>", root.node.tag_name().name())));
    }
    for node in root.node.descendants() {
        let elements = NOT_KEPT.iter().filter(|(tag, _)| node.has_tag_name(*tag));
        let attributes = ATTRIBUTES_NOT_KEPT.iter().filter(|(name, _)| node.has_attribute(*name));
        not_kept.extend(elements.chain(attributes).map(|(_, what)| what.to_string()));
    }
    read(root, not_kept)
}

#[derive(Clone, Copy)]
struct Element<'a> {
    node: Node<'a, 'a>,
    path: &'a Path,
}

impl<'a> Element<'a> {
    fn error(self, cause: impl Display) -> FileError {
        FileError::at_line(self.path, self.node.document().text_pos_at(self.node.range().start).row as usize, cause)
    }

    fn children(self, tag: &'a str) -> impl Iterator<Item = Self> {
        self.node.children().filter(move |node| node.has_tag_name(tag)).map(move |node| Self { node, ..self })
    }

    fn optional<T: FromStr>(self, name: &str) -> Result<Option<T>, FileError> {
        let parse = |text: &str| text.trim().parse().map_err(|_| self.error(format!("`{text}` is not a valid {name}")));
        self.node.attribute(name).map(parse).transpose()
    }

    fn required<T: FromStr>(self, name: &str) -> Result<T, FileError> {
        self.optional(name)?.ok_or_else(|| self.error(format!("<{}> needs a {name}", self.node.tag_name().name())))
    }

    fn size(self) -> Result<[u32; 2], FileError> {
        self.within_limit([self.required("width")?, self.required("height")?])
    }

    fn within_limit(self, [width, height]: [i64; 2]) -> Result<[u32; 2], FileError> {
        let side = limits::MAP_SIDE;
        if [width, height].iter().all(|length| (1..=i64::from(side)).contains(length)) {
            return Ok([width as u32, height as u32]);
        }
        Err(self.error(format!("a map of {width} × {height} cells is outside the limits of 1 × 1 and {side} × {side}")))
    }

    /// Tiled writes alpha first, and leaves the `#` out of a transparent colour.
    fn color(self, name: &str) -> Result<Option<Color>, FileError> {
        let parse = |text: &str| {
            let digits = text.trim_start_matches('#');
            let (alpha, rgb) = digits.split_at_checked(digits.len().saturating_sub(6)).unwrap_or(("", digits));
            Color::try_from(format!("{rgb}{alpha}")).map_err(|cause| self.error(cause))
        };
        self.node.attribute(name).map(parse).transpose()
    }

    /// Maps made on Windows can have backslashes in their paths.
    fn source(self) -> Option<std::path::PathBuf> {
        Some(self.path.with_file_name("").join(self.node.attribute("source")?.replace('\\', "/")))
    }
}

fn read_map(map: Element, not_kept: &mut BTreeSet<String>) -> Result<Map, FileError> {
    let orientation = map.node.attribute("orientation").unwrap_or("orthogonal");
    if orientation != "orthogonal" {
        return Err(map.error(format!("this map is {orientation}, and only orthogonal maps can be imported")));
    }
    let mut size = map.size()?;
    let mut tilesets = Vec::new();
    for tileset in map.children("tileset") {
        let first_id = tileset.required("firstgid")?;
        tilesets.push(match tileset.source() {
            Some(path) => with_root(&path, "tileset", not_kept, |root, _| read_tileset(root, first_id))?,
            None => read_tileset(tileset, first_id)?,
        });
    }
    let layers = map.node.descendants().filter(|node| node.has_tag_name("layer"));
    let mut layers: Vec<Layer> = layers.map(|node| read_layer(Element { node, ..map })).collect::<Result<_, _>>()?;

    // An infinite map reaches as far as its chunks, which may lie left of or above the origin.
    let mut blocks: Vec<&mut Block> = layers.iter_mut().flat_map(|layer| &mut layer.blocks).collect();
    let origin = [0, 1].map(|axis| blocks.iter().map(|block| block.corner[axis]).fold(0, i64::min));
    for block in &mut blocks {
        block.corner = [block.corner[0] - origin[0], block.corner[1] - origin[1]];
        let end = [
            block.corner[0] + i64::from(block.width),
            block.corner[1] + (block.ids.len() / block.width as usize) as i64,
        ];
        size = map.within_limit([0, 1].map(|axis| end[axis].max(size[axis].into())))?;
    }
    Ok(Map {
        size,
        cell_pixels: [map.required("tilewidth")?, map.required("tileheight")?],
        background: map.color("backgroundcolor")?,
        tilesets,
        layers,
        not_kept: BTreeSet::new(),
    })
}

fn read_tileset(tileset: Element, first_id: u32) -> Result<Tileset, FileError> {
    let mut loose_images = std::collections::BTreeMap::new();
    for tile in tileset.children("tile") {
        if let Some(image) = read_image(tile)? {
            loose_images.insert(tile.required("id")?, image);
        }
    }
    Ok(Tileset {
        first_id,
        name: tileset.optional("name")?.unwrap_or_default(),
        tile_size: [tileset.required::<u32>("tilewidth")?.max(1), tileset.required::<u32>("tileheight")?.max(1)],
        margin: tileset.optional("margin")?.unwrap_or(0),
        spacing: tileset.optional("spacing")?.unwrap_or(0),
        columns: tileset.optional("columns")?,
        sheet: read_image(tileset)?,
        loose_images,
    })
}

fn read_image(holder: Element) -> Result<Option<Image>, FileError> {
    let Some(image) = holder.children("image").next() else { return Ok(None) };
    let path = image
        .source()
        .ok_or_else(|| image.error("an image that is embedded in the map cannot be imported; save it as a file"))?;
    Ok(Some(Image { path, width: image.optional("width")?, transparent: image.color("trans")? }))
}

fn read_layer(layer: Element) -> Result<Layer, FileError> {
    let (mut visible, mut opacity) = (true, 1.0);
    // Groups are flattened, so a layer takes on what its groups did to it.
    for node in layer.node.ancestors().filter(|node| node.has_tag_name("layer") || node.has_tag_name("group")) {
        visible &= node.attribute("visible") != Some("0");
        opacity *= Element { node, ..layer }.optional("opacity")?.unwrap_or(1.0);
    }
    let mut blocks = Vec::new();
    for data in layer.children("data") {
        for chunk in data.children("chunk") {
            let corner = [chunk.required::<i32>("x")?, chunk.required("y")?].map(i64::from);
            blocks.push(read_block(data, chunk, corner, chunk.size()?)?);
        }
        if layer.node.document().root_element().attribute("infinite") != Some("1") {
            blocks.push(read_block(data, data, [0, 0], layer.size()?)?);
        }
    }
    Ok(Layer { name: layer.optional("name")?.unwrap_or_default(), visible, opacity, blocks })
}

/// `data` says how the tiles that `holder` holds are encoded.
fn read_block(data: Element, holder: Element, corner: [i64; 2], [width, height]: [u32; 2]) -> Result<Block, FileError> {
    let count = width as usize * height as usize;
    let text = holder.node.text().unwrap_or_default();
    let ids: Vec<u32> = match data.node.attribute("encoding") {
        None => holder
            .children("tile")
            .map(|tile| Ok(tile.optional("gid")?.unwrap_or(0)))
            .collect::<Result<_, FileError>>()?,
        Some("csv") => {
            let words = text.split(|c: char| c == ',' || c.is_ascii_whitespace()).filter(|word| !word.is_empty());
            words
                .map(|word| word.parse().map_err(|_| holder.error(format!("`{word}` is not a tile number"))))
                .collect::<Result<_, _>>()?
        }
        Some("base64") => {
            let bytes = unpack(text, data.node.attribute("compression"), count * 4)
                .map_err(|cause| holder.error(format!("the tile data is damaged: {cause}")))?;
            bytes.as_chunks().0.iter().map(|&id| u32::from_le_bytes(id)).collect()
        }
        Some(other) => return Err(data.error(format!("the encoding `{other}` is not one of Tiled's"))),
    };
    if ids.len() != count {
        let found = if ids.len() > count { "more".to_owned() } else { ids.len().to_string() };
        return Err(holder.error(format!("{width} × {height} cells need {count} tiles, but the layer has {found}")));
    }
    Ok(Block { corner, width, ids })
}

/// Stops one tile past `expected` bytes, however far the data would inflate.
fn unpack(text: &str, compression: Option<&str>, expected: usize) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    let packed = base64::engine::general_purpose::STANDARD.decode(text.split_ascii_whitespace().collect::<String>())?;
    let reader: Box<dyn Read> = match compression.unwrap_or_default() {
        "" => return Ok(packed),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(flate2::read::GzDecoder::new(&packed[..])),
        "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..])?),
        other => return Err(format!("the compression `{other}` is not one of Tiled's").into()),
    };
    let mut bytes = Vec::new();
    reader.take(expected as u64 + 4).read_to_end(&mut bytes)?;
    Ok(bytes)
}
