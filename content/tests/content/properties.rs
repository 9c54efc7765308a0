use sandtable_content::{FieldPath, Resolved, Source, defs::Property};
use serde_json::json;

use crate::{problems, project, text};

#[test]
fn custom_properties_of_any_name_and_depth_are_saved_and_read_again() {
    let mut source = project(&[("levels/main.ron", "(notes: {\"n\": (text: \"Ambush\", at: (2, 3))})")]);
    let loot = FieldPath::from("levels.main.notes.n.properties").join("Loot v1.2 \\ rare");
    let items = json!([{"integer": {"value": -3}}, {"switch": {}}, {"color": {"value": "#ff000080"}}]);
    source.set(&loot, json!({"group": {"of": "Chest", "properties": {"Items": {"list": {"items": items}}}}})).unwrap();

    let read = Source::from_files(source.files());
    assert_eq!(problems(&read), [""; 0], "{}", text(&source, "levels/main.ron"));
    let resolved = Resolved::new(&read);
    let Property::Group(chest) = &resolved.project().levels["main"].notes["n"].properties["Loot v1.2 \\ rare"] else {
        panic!("it is a group")
    };
    assert!(matches!(&chest.properties["Items"], Property::List(list) if list.items.len() == 3));
    assert_eq!(FieldPath::from(loot.to_string()), loot);
}
