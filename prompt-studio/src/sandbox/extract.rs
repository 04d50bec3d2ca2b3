//! The parts of a request that the sandbox's routes share.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use prompt_sandbox::workbench::Sandbox;
use prompt_sandbox::workbench::disk::Home;
use prompt_sandbox::workbench::setup::Setup;
use typed_prompt_store::Audience;

use crate::Privilege;
use crate::error::{Error, Problem, Result};
use crate::guard::SignedIn;
use crate::rest::extract::path_parameter;
use crate::service::{self, Service, Target};

type Shared = (Arc<Service>, Sandbox);

/// A caller with a privilege, who knows no other user's folder.
#[derive(Clone)]
pub struct Scope<const EDITS: bool> {
    pub service: Arc<Service>,
    pub sandbox: Sandbox,
    pub user: String,
    pub audience: Audience,
    pub home: Home,
}

pub type Viewer = Scope<false>;
pub type Editor = Scope<true>;

impl<const EDITS: bool> FromRequestParts<Shared> for Scope<EDITS> {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, shared: &Shared) -> Result<Self> {
        let SignedIn(caller) = SignedIn::from_request_parts(parts, shared).await?;
        let privilege = if EDITS { Privilege::Edit } else { Privilege::View };
        let service::Scope { service, user, audience } =
            shared.0.scope(&caller, Target::Own, privilege)?;
        let sandbox = shared.1.clone();
        Ok(Self { home: Setup::of(&sandbox).home(&user)?, user, audience, service, sandbox })
    }
}

impl<const EDITS: bool> Scope<EDITS> {
    /// Runs `work` on a blocking thread in its turn, and to its end even if the client hangs up.
    pub async fn compute<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Self) -> Result<T, Problem> + Send + 'static,
    ) -> Result<T> {
        let scope = self.clone();
        self.service.queue.compute(&self.user, move || Ok(work(&scope)?)).await
    }
}

/// The `{id}` of the path.
pub struct Id(pub String);

impl<S: Sync> FromRequestParts<S> for Id {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self> {
        path_parameter(parts, "id").await.map(Self)
    }
}
