//! The embedded page. It holds no data, so it needs no sign-in.

use axum::Router;
use axum::extract::OriginalUri;
use axum::http::{Uri, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use include_dir::{Dir, include_dir};

use crate::error::{Code, Error};

static WEB: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/web");

pub fn routes() -> Router {
    Router::new().route("/", get(index)).route("/assets/{*path}", get(asset))
}

/// The page's URLs are relative, so its own must end in a slash.
async fn index(OriginalUri(uri): OriginalUri) -> Response {
    match uri.path().rsplit('/').next() {
        None | Some("") => file("index.html"),
        Some(last) => {
            // Relative, so that it holds behind a proxy that strips a prefix.
            let query = uri.query().map_or(String::new(), |query| format!("?{query}"));
            Redirect::temporary(&format!("./{last}/{query}")).into_response()
        }
    }
}

async fn asset(uri: Uri) -> Response {
    file(uri.path().strip_prefix("/assets/").unwrap_or_default())
}

fn file(path: &str) -> Response {
    let Some(file) = WEB.get_file(path) else {
        return Error::new(Code::NotFound, "the page has no such file; reload it").into_response();
    };
    let media_type = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    };
    ([(header::CONTENT_TYPE, media_type)], file.contents()).into_response()
}
