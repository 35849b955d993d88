//! Headless Chromium, driven over its DevTools pipe.

use std::{
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
};

use serde_json::{Value, json};

/// The pipe is descriptors 3 and 4. Chromium will not start its own sandbox as root.
const LAUNCH: &str = r#"[ "$(id -u)" != 0 ] || set -- "$@" --no-sandbox
    exec timeout 300 chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
        --disable-component-update --disable-sync --remote-debugging-pipe "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#;

pub struct Browser {
    process: Child,
    messages: BufReader<ChildStdout>,
    session: Option<Value>,
    /// Those that came while something else was awaited.
    events: Vec<Value>,
}

impl Browser {
    /// Opens a page, keeping the profile and downloads in `folder`.
    pub fn open(page: &Path, folder: &Path) -> Browser {
        let profile = format!("--user-data-dir={}/profile", folder.display());
        let mut command = Command::new("sh");
        command.args(["-c", LAUNCH, "sh", &profile]).env("HOME", folder).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let messages = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Browser { process, messages, session: None, events: Vec::new() };
        browser.call(
            "Browser.setDownloadBehavior",
            json!({"behavior": "allow", "downloadPath": folder, "eventsEnabled": true}),
        );
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let attached = browser.call("Target.attachToTarget", json!({"targetId": target["targetId"], "flatten": true}));
        browser.session = Some(attached["sessionId"].clone());
        for domain in ["Page", "Runtime", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        browser.call("Page.setLifecycleEventsEnabled", json!({"enabled": true}));
        let loader =
            browser.call("Page.navigate", json!({"url": format!("file://{}", page.display())}))["loaderId"].clone();
        browser.wait_for(|event| event["params"]["name"] == "load" && event["params"]["loaderId"] == loader);
        browser
    }

    #[track_caller]
    pub fn evaluate(&mut self, script: &str) -> Value {
        let options = json!({"expression": script, "returnByValue": true, "userGesture": true});
        let outcome = self.call("Runtime.evaluate", options);
        assert!(outcome["exceptionDetails"].is_null(), "{script}: {outcome}");
        outcome["result"]["value"].clone()
    }

    /// The text of each visible element that the selector finds.
    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let all = format!("[...document.querySelectorAll({})]", json!(selector));
        serde_json::from_value(
            self.evaluate(&format!("{all}.filter(e => e.checkVisibility()).map(e => e.textContent)")),
        )
        .unwrap()
    }

    #[track_caller]
    pub fn click(&mut self, selector: &str) {
        self.evaluate(&format!("document.querySelector({}).click()", json!(selector)));
    }

    #[track_caller]
    pub fn fill(&mut self, selector: &str, text: &str) {
        self.evaluate(&format!("{{ const e = document.querySelector({}); e.focus(); e.select(); }}", json!(selector)));
        self.call("Input.insertText", json!({"text": text}));
    }

    pub fn wait_for_download(&mut self) {
        self.wait_for(|event| event["method"] == "Browser.downloadProgress" && event["params"]["state"] == "completed");
    }

    /// The parameters of the events of this name so far.
    pub fn events(&self, method: &str) -> Vec<&Value> {
        self.events.iter().filter(|event| event["method"] == method).map(|event| &event["params"]).collect()
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        let mut request = json!({"id": 1, "method": method, "params": params});
        self.session.iter().for_each(|session| request["sessionId"] = session.clone());
        write!(self.process.stdin.as_ref().unwrap(), "{request}\0").unwrap();
        let reply = self.wait_for(|message| message["id"] == 1);
        assert!(reply["error"].is_null(), "{method}: {reply}");
        reply["result"].clone()
    }

    fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            if let Some(position) = self.events.iter().position(&is_wanted) {
                return self.events.remove(position);
            }
            let mut message = Vec::new();
            self.messages.read_until(0, &mut message).unwrap();
            assert_eq!(message.pop(), Some(0), "Chromium ended; is it installed?");
            self.events.push(serde_json::from_slice(&message).unwrap());
        }
    }
}

impl Drop for Browser {
    /// Closing the pipe, which waiting does, ends it.
    fn drop(&mut self) {
        self.process.wait().ok();
    }
}
