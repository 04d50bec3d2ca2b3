//! The conversation with the editor.

use std::collections::{BTreeSet, HashMap};
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde::Deserialize;
use serde_json::{Value, json};
use tempfile::TempDir;
use url::Url;

use crate::answers::{File, NAME, PREVIEW, TOKEN_TYPES};
use crate::buffer::{Buffer, Buffers, Position, Span};
use crate::owner::Owner;
use crate::repository::{MANIFEST, canonical, in_canonical_folder, root_of, walk};
use crate::workspace::{Project, stamp};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// How often an idle server looks at the manifests. Not every client can watch files for it.
const POLL: Duration = Duration::from_millis(500);

/// Serves one editor on standard input and output, until it leaves.
///
/// # Errors
/// If the other side does not speak the protocol.
pub fn serve() -> Result<()> {
    let (connection, threads) = Connection::stdio();
    let client = connection.initialize(json!({
        "textDocumentSync": { "openClose": true, "change": 1, "save": true },
        "completionProvider": { "triggerCharacters": [".", "$", "|", "\"", "'"] },
        "hoverProvider": true,
        "definitionProvider": true,
        "codeActionProvider": { "codeActionKinds": ["quickfix", "source"] },
        "executeCommandProvider": { "commands": [PREVIEW] },
        "semanticTokensProvider": {
            "legend": { "tokenTypes": TOKEN_TYPES, "tokenModifiers": [] },
            "full": true,
        },
    }))?;
    let can = |pointer| client["capabilities"].pointer(pointer) == Some(&Value::Bool(true));
    let server = Server {
        connection,
        can_show: can("/window/showDocument/support"),
        can_refresh: can("/workspace/semanticTokens/refreshSupport"),
        projects: Vec::new(),
        buffers: Buffers::new(),
        open: HashMap::new(),
        previews: None,
        requests_sent: 0,
    };
    server.run()?;
    Ok(threads.join()?)
}

struct Server {
    connection: Connection,
    can_show: bool,
    can_refresh: bool,
    projects: Vec<Project>,
    buffers: Buffers,
    /// By the client's own spelling of each URI.
    open: HashMap<String, Open>,
    previews: Option<TempDir>,
    requests_sent: i32,
}

struct Open {
    path: PathBuf,
    /// If it is a link, the link itself, whose name and place say what it overrides.
    named: PathBuf,
    owners: std::result::Result<Vec<Owner>, String>,
    /// The file that shows its preview, once that is asked for.
    preview: Option<PathBuf>,
}

impl Server {
    fn run(mut self) -> Result<()> {
        let mut has_changed = false;
        loop {
            // Keys that came while the last check ran are checked as one.
            if self.connection.receiver.is_empty() && std::mem::take(&mut has_changed) {
                self.publish_all()?;
            }
            match self.connection.receiver.recv_timeout(POLL) {
                Ok(Message::Request(request)) if self.connection.handle_shutdown(&request)? => {
                    break;
                }
                Ok(Message::Request(Request { id, method, params })) => {
                    let response = match self.answer(&method, &params) {
                        Ok(Some(result)) => Response::new_ok(id, result),
                        Ok(None) => Response::new_err(id, ErrorCode::MethodNotFound as i32, method),
                        Err(error) => Response::new_err(
                            id,
                            ErrorCode::RequestFailed as i32,
                            error.to_string(),
                        ),
                    };
                    self.connection.sender.send(response.into())?;
                }
                Ok(Message::Notification(notification)) => {
                    has_changed |= self.take(notification)?
                }
                Ok(Message::Response(_)) => {}
                Err(cause) if cause.is_disconnected() => break,
                Err(_) if self.has_new_manifests() => {
                    self.find_owners();
                    has_changed = true;
                    if self.can_refresh {
                        self.ask("workspace/semanticTokens/refresh", Value::Null)?;
                    }
                }
                Err(_) => {}
            }
        }
        Ok(())
    }

    /// Whether any diagnostics may have changed.
    fn take(&mut self, Notification { method, params }: Notification) -> Result<bool> {
        let uri = params["textDocument"]["uri"].as_str().unwrap_or_default();
        let Some(path) = Url::parse(uri).ok().and_then(|url| url.to_file_path().ok()) else {
            return Ok(false);
        };
        let (named, path) = (in_canonical_folder(&path), canonical(&path));
        let buffer = |holder: &Value| Buffer::new(holder["text"].as_str().unwrap_or_default());
        match &*method {
            "textDocument/didOpen" => {
                self.buffers.insert(path.clone(), buffer(&params["textDocument"]));
                self.open.insert(
                    uri.into(),
                    Open { path, named, owners: Ok(Vec::new()), preview: None },
                );
                self.find_owners();
            }
            "textDocument/didChange" => {
                let last = params["contentChanges"].as_array().and_then(|changes| changes.last());
                self.buffers.extend(last.map(|change| (path, buffer(change))));
            }
            "textDocument/didSave" => self.find_owners(),
            "textDocument/didClose" => {
                self.open.remove(uri);
                if self.open.values().all(|other| other.path != path) {
                    self.buffers.remove(&path);
                }
                self.publish(uri, Vec::new())?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// `None` for a method that the server does not have.
    fn answer(&mut self, method: &str, params: &Value) -> Result<Option<Value>> {
        if method == "workspace/executeCommand" && params["command"] == PREVIEW {
            return self
                .show_preview(params["arguments"][0].as_str().unwrap_or_default())
                .map(Some);
        }
        let uri = params["textDocument"]["uri"].as_str().unwrap_or_default();
        let (file, position) = (self.file(uri), || Position::deserialize(&params["position"]));
        let answer = match method.strip_prefix("textDocument/") {
            Some("completion") => {
                file.zip(Some(position()?)).and_then(|(file, at)| file.completion(at))
            }
            Some("hover") => file.zip(Some(position()?)).and_then(|(file, at)| file.hover(at)),
            Some("definition") => (file.zip(Some(position()?)))
                .and_then(|(file, at)| file.definition(&self.open[uri].path, at)),
            Some("codeAction") => {
                let span = Span::deserialize(&params["range"])?;
                file.map(|file| file.actions(span))
            }
            Some("semanticTokens/full") => file.map(|file| file.semantic_tokens()),
            _ => return Ok(None),
        };
        Ok(Some(answer.unwrap_or_default()))
    }

    fn file<'s>(&'s self, uri: &'s str) -> Option<File<'s>> {
        let Open { path, owners, .. } = self.open.get(uri)?;
        let (buffer, owners) = (self.buffers.get(path)?, owners.as_ref().ok()?);
        Some(File { uri, buffer, owners, open: &self.buffers })
    }

    /// A new one is noticed in the folders above an open file. Elsewhere it waits for a save.
    fn has_new_manifests(&self) -> bool {
        let above = self.open.values().flat_map(|Open { named: path, .. }| {
            let root = root_of(path);
            path.ancestors()
                .take_while(move |folder| root.is_some_and(|root| folder.starts_with(root)))
        });
        let is_known = |file: &Path| self.projects.iter().any(|project| project.manifest == file);
        self.projects.iter().any(|project| project.stamp != stamp(&project.manifest))
            || above
                .map(|folder| folder.join(MANIFEST))
                .any(|file| file.is_file() && !is_known(&file))
    }

    fn find_owners(&mut self) {
        let mut manifests = BTreeSet::new();
        let mut roots = BTreeSet::new();
        for Open { named: path, .. } in self.open.values() {
            let Some(root) = root_of(path) else { continue };
            let above = path.ancestors().take_while(|folder| folder.starts_with(root));
            manifests
                .extend(above.map(|folder| folder.join(MANIFEST)).filter(|file| file.is_file()));
            if roots.insert(root) {
                manifests.extend(walk(root).filter(|file| file.ends_with(MANIFEST)));
            }
        }
        self.projects
            .retain(|one| one.stamp == stamp(&one.manifest) && manifests.remove(&one.manifest));
        self.projects.extend(manifests.into_iter().map(Project::read));
        for open in self.open.values_mut() {
            open.owners = Owner::of(&open.named, &self.projects, &self.buffers);
        }
    }

    /// An edit of a partial changes the diagnostics of its defaults too.
    fn publish_all(&self) -> Result<()> {
        for (uri, Open { named, owners, preview, .. }) in &self.open {
            // A client may reload the preview when the diagnostics come.
            if let (Some(file), Some(preview)) = (self.file(uri), preview)
                && let Err(cause) = fs::write(preview, file.preview())
            {
                eprintln!("cannot write the preview {}: {cause}", preview.display());
            }
            // Notes often share a prompt's name, so prose counts as a template only with a tag.
            let is_prose = named.extension().is_some_and(|end| end == "md" || end == "txt");
            let file = self.file(uri).filter(|file| !is_prose || !file.is_override_without_tags());
            let unowned = owners.as_ref().err().filter(|_| !is_prose).map(|reason| {
                let message = format!("not checked: {reason}");
                json!({ "range": Span::default(), "severity": 3, "source": NAME, "message": message })
            });
            self.publish(uri, file.iter().flat_map(File::diagnostics).chain(unowned).collect())?;
        }
        Ok(())
    }

    fn publish(&self, uri: &str, diagnostics: Vec<Value>) -> Result<()> {
        let params = json!({ "uri": uri, "diagnostics": diagnostics });
        let notification = Notification::new("textDocument/publishDiagnostics".into(), params);
        Ok(self.connection.sender.send(notification.into())?)
    }

    /// The protocol can only show files, so the preview is a temporary one that follows each edit.
    fn show_preview(&mut self, uri: &str) -> Result<Value> {
        let file = self.file(uri).ok_or("this file is no prompt's, so it has no preview")?;
        let (text, name) = (file.preview(), file.owners[0].prompt().name().to_owned());
        let folder = self.previews.take().map_or_else(TempDir::new, Ok)?;
        let number = fs::read_dir(&folder)?.count() + 1;
        let path = self.previews.insert(folder).path().join(format!("{name}-{number}.preview"));
        let open = self.open.get_mut(uri).ok_or("the file is not open")?;
        let path = open.preview.get_or_insert(path).clone();
        fs::write(&path, &text)?;
        if let (true, Ok(url)) = (self.can_show, Url::from_file_path(&path)) {
            self.ask("window/showDocument", json!({ "uri": url.as_str(), "takeFocus": true }))?;
        }
        Ok(text.into())
    }

    fn ask(&mut self, method: &str, params: Value) -> Result<()> {
        self.requests_sent += 1;
        let request = Request::new(self.requests_sent.into(), method.to_owned(), params);
        Ok(self.connection.sender.send(request.into())?)
    }
}
