//! `serve`: the studio on its own, with bearer tokens for sign-in.

mod connections;
mod hosts;
mod users;

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Request, State};
use axum::middleware::{self, Next};
use axum::response::Response;
use hosts::Hosts;
use prompt_studio::Sandbox;
use tokio::net::TcpListener;
use typed_prompt::Overrides;
use typed_prompt_store::Store;
use users::Users;

use crate::args::Serve;
use crate::failure::{Failure, Outcome, Result};
use crate::output::Output;
use crate::studio;
use crate::terminal;

/// How long running requests get to finish. It is less than container runtimes wait before a kill.
const GRACE: Duration = Duration::from_secs(8);

pub fn run(args: &Serve) -> Result<Outcome> {
    let overrides = studio::overrides(&args.studio)?;
    let (users, token) = match &args.users {
        Some(path) => (Users::read(path)?, None),
        None => Users::local().map(|(users, token)| (users, Some(token)))?,
    };
    // Changes, reloads and database failures. No event holds a header or a template.
    tracing_subscriber::fmt()
        .with_writer(io::stderr)
        .with_target(false)
        .log_internal_errors(false)
        .init();
    let sandbox = studio::sandbox(&args.studio)?;
    let runtime = tokio::runtime::Runtime::new().map_err(cannot_start)?;
    let outcome = runtime.block_on(serve(args, overrides, sandbox, users, token));
    // A preview that is still rendering has nobody left to answer.
    runtime.shutdown_background();
    outcome
}

async fn serve(
    args: &Serve,
    overrides: Overrides,
    sandbox: Sandbox,
    users: Users,
    token: Option<String>,
) -> Result<Outcome> {
    let (host, port) = (args.host.trim_matches(['[', ']']), args.port);
    let listener = TcpListener::bind((host, port)).await.map_err(|cause| {
        Failure::usage(
            format!("cannot listen on {host}, port {port}: {cause}"),
            "give an address of this machine with `--host`, and a free `--port` (0 picks one)",
        )
    })?;
    let address = listener.local_addr().map_err(cannot_start)?;
    let url = studio::database_url(&args.studio)?;
    let store = Store::open(&url).await.map_err(Failure::explained)?;
    let hosts = Hosts::new(address.ip(), args.allow_host.iter().chain([&args.host]));
    let app = prompt_studio::router_with_sandbox(overrides, store.clone(), sandbox)
        .layer(middleware::from_fn_with_state(Arc::new((hosts, users)), identify));

    let stop = stop_signal().map_err(cannot_start)?;
    if !address.ip().is_loopback() {
        terminal::say(
            "warning: other machines can reach the studio, and HTTP does not hide tokens\n   \
             = help: put a proxy with TLS in front of it",
        );
    }
    // In the fragment, which browsers send to no server and so to no log.
    let fragment = token.map_or(String::new(), |token| format!("#token={token}"));
    Output::exact()
        .write(format!("The studio is at http://{}/{fragment}\n", reachable(address)))?;

    let open = connections::accept(listener, app, stop).await;
    let finish = async {
        open.shutdown().await;
        store.close().await;
    };
    if tokio::time::timeout(GRACE, finish).await.is_err() {
        terminal::say("warning: stopped with requests unanswered; each answered change is saved");
    }
    Ok(Outcome::Fine)
}

async fn identify(
    State(known): State<Arc<(Hosts, Users)>>,
    mut request: Request,
    next: Next,
) -> Response {
    let (hosts, users) = &*known;
    if !hosts.allows(&request) {
        return hosts::refusal();
    }
    if let Some(caller) = users.identify(request.headers()) {
        request.extensions_mut().insert(caller);
    }
    next.run(request).await
}

/// Browsers refuse `0.0.0.0`.
fn reachable(mut address: SocketAddr) -> SocketAddr {
    match address {
        _ if !address.ip().is_unspecified() => {}
        SocketAddr::V4(_) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        SocketAddr::V6(_) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
    }
    address
}

/// Listens from this call on, so a signal that follows the printed link is never missed.
#[cfg(unix)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};

    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

#[cfg(windows)]
fn stop_signal() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move {
        interrupt.recv().await;
    })
}

fn cannot_start(cause: io::Error) -> Failure {
    let message = format!("cannot start the server: {cause}");
    Failure::usage(message, "check the limits on open files and threads")
}
