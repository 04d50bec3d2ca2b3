//! Accepting connections, and closing those whose client has gone quiet. `axum::serve` has no
//! timeouts, so such clients would use up the process's file descriptors.

use std::pin::pin;
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio_io_timeout::TimeoutWriter;
use tower_http::timeout::RequestBodyTimeoutLayer;

/// How long a client may take over its next request's head, or pause within a body in either
/// direction. The time that the studio or a model takes is not counted.
const CLIENT_TIMEOUT: Duration = Duration::from_secs(30);

/// Serves until `stop`, and returns the connections that are still open.
pub async fn accept(
    mut listener: TcpListener,
    app: Router,
    stop: impl Future<Output = ()>,
) -> GracefulShutdown {
    let service = TowerToHyperService::new(app.layer(RequestBodyTimeoutLayer::new(CLIENT_TIMEOUT)));
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(CLIENT_TIMEOUT);
    let (open, mut stop) = (GracefulShutdown::new(), pin!(stop));
    loop {
        // axum's `accept` waits and tries again when there is no descriptor left.
        let mut stream = tokio::select! {
            (stream, _) = Listener::accept(&mut listener) => TimeoutWriter::new(stream),
            () = &mut stop => return open,
        };
        stream.set_timeout(Some(CLIENT_TIMEOUT));
        let connection = http.serve_connection(TokioIo::new(Box::pin(stream)), service.clone());
        tokio::spawn(open.watch(connection));
    }
}
