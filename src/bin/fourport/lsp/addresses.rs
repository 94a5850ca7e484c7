//! Between URIs and paths.

use lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use std::path::{Path, PathBuf};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// The path in a `file:` URI.
pub fn file_path(uri: &Uri) -> Option<PathBuf> {
    let rest = uri.as_str().strip_prefix("file:")?;
    let rest = rest.strip_prefix("//localhost").or(rest.strip_prefix("//")).unwrap_or(rest);
    let path = percent_decode_str(rest).decode_utf8().ok()?;
    match path.strip_prefix('/') {
        // On Windows the path has a slash before its drive, or else starts with a server's name.
        Some(with_drive) if cfg!(windows) => Some(with_drive.into()),
        Some(_) => Some((*path).into()),
        None => cfg!(windows).then(|| format!("//{path}").into()),
    }
}

/// The path by which a document is checked. A buffer that was never saved gets a name of its own in
/// the working directory.
pub fn path_of(uri: &Uri) -> PathBuf {
    file_path(uri).unwrap_or_else(|| {
        let name = utf8_percent_encode(uri.as_str(), NON_ALPHANUMERIC).to_string();
        std::env::current_dir().unwrap_or_default().join(name)
    })
}

pub fn uri_of(path: &Path) -> Option<Uri> {
    let path = path.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
    let path =
        path.strip_prefix("//").map_or(format!("/{}", path.trim_start_matches('/')), String::from);
    format!("file://{}", utf8_percent_encode(&path, ESCAPED)).parse().ok()
}

/// The same for all the paths that lead to one file.
pub fn identity(path: &Path) -> PathBuf {
    let in_directory = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_directory).unwrap_or_else(|| path.into())
}
