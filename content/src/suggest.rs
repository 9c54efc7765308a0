//! Near names for error messages.

/// The tail of a message about an unknown name: the nearest known one, or a short list of them.
pub fn did_you_mean<S: AsRef<str>>(unknown: &str, known: impl IntoIterator<Item = S>) -> String {
    const LISTED: usize = 12;
    // A project with thousands of broken references must still be checked quickly.
    const COMPARED: usize = 2000;
    let known: Vec<S> = known.into_iter().take(COMPARED).collect();
    let unknown = unknown.to_lowercase();
    let nearest = known
        .iter()
        .map(|name| (strsim::jaro_winkler(&unknown, name.as_ref()), name.as_ref()))
        .max_by(|a, b| a.0.total_cmp(&b.0));
    match nearest {
        Some((likeness, name)) if likeness > 0.8 => format!("; did you mean `{name}`?"),
        Some(_) if known.len() <= LISTED => {
            let names: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
            format!("; the choices are {}", names.join(", "))
        }
        _ => String::new(),
    }
}
