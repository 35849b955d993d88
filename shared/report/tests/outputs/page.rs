use std::fs;

use base64::{Engine, prelude::BASE64_STANDARD};
use restring_model::{Reply, RunResult};
use restring_report::{Page, html};

use crate::{
    browser::Browser,
    sample::{self, MARKUP},
};

const PIXEL: &str = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

#[test]
fn the_page_works_by_itself_in_a_browser() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out");
    fs::create_dir(&out).unwrap();
    for path in ["shot.png", "../outside.png"] {
        fs::write(out.join(path), BASE64_STANDARD.decode(PIXEL).unwrap()).unwrap();
    }
    let (old_model, model) = (sample::model("Your role"), sample::model("Your Role"));
    let page = Page { result: &sample::result(&model), model: Some(&model), old_model: Some(&old_model), out: &out };
    let path = folder.path().join("report.html");
    fs::write(&path, html(&page)).unwrap();
    fs::remove_dir_all(out).unwrap();
    let mut browser = Browser::open(&path, folder.path());

    puts_what_needs_attention_first(&mut browser);
    searches_the_graph(&mut browser);
    answer_questions(&mut browser);
    let saved: Vec<Reply> = serde_json::from_slice(&fs::read(folder.path().join("answers.json")).unwrap()).unwrap();
    let reply =
        |question: &str, answer: &str| Reply { question: question.into(), answer: answer.into(), ..Reply::default() };
    let steps = vec!["One".into(), "Two".into()];
    assert_eq!(
        saved,
        [
            Reply { steps, also_replaces: 1, ..reply("common", "steps") },
            Reply { reason: "B-7".into(), ..reply("a-rare", "bug") }
        ]
    );

    assert_eq!(browser.events("Runtime.exceptionThrown"), [&serde_json::Value::Null; 0]);
    let requests = browser.events("Network.requestWillBeSent");
    let files =
        requests.iter().filter_map(|event| event["request"]["url"].as_str()).filter(|url| !url.starts_with("data:"));
    assert_eq!(files.collect::<Vec<_>>(), [format!("file://{}", path.display())]);
}

fn puts_what_needs_attention_first(browser: &mut Browser) {
    assert_eq!(browser.texts("h1"), ["6 scripts need attention"]);
    let order = ["total.qtp:3", "typo.qtp:3", "post.qtp:3", "alone.qtp:3", "fax.qtp:3", "member.qtp"];
    assert_eq!(browser.texts("details[id^=script] > summary b"), order);
    assert_eq!(browser.texts(".against dd"), ["12", MARKUP]);
    assert_eq!(browser.evaluate("document.images.length"), 0);

    browser.click("#repairs summary");
    assert_eq!(browser.texts("mark"), ["Character", "Role"]);
    // One picture serves both cards, and the one outside the folder is left out.
    assert_eq!(
        (browser.texts(".outline").len(), browser.evaluate("document.querySelectorAll('image').length")),
        (2, 1.into())
    );
    assert_eq!(browser.texts("#changes td")[..], ["renamed", "Field", "Form 2 > Your role", "Form 2 > Your Role"]);
}

fn searches_the_graph(browser: &mut Browser) {
    assert_eq!(browser.texts("#map a").len(), 42);
    assert_eq!(browser.texts("#graph output"), ["1005 of 1005 events"]);
    assert_eq!(browser.texts("#windows .event").len(), 41, "only the main window starts unfolded");
    browser.fill("#graph input[type=search]", "delete yes");
    assert_eq!(browser.texts("#windows .event"), ["Yes"]);
    browser.click("#windows .event:not([hidden])");
    assert_eq!(browser.texts("#chosen > *")[4..6], ["Always comes straight after", "Form 2 › Delete"]);
    browser.click("#graph input[value=covered]");
    assert_eq!(browser.texts("#graph output"), ["0 of 1005 events"]);
}

fn answer_questions(browser: &mut Browser) {
    assert!(browser.texts("#save").is_empty());
    browser.click("[data-question=common] [value=steps]");
    browser.fill("[data-question=common] textarea", "One\n\n Two\n");
    browser.fill("[data-question=common] .also input", "1");
    browser.click("[data-question=a-rare] [value=bug]");
    assert_eq!(browser.texts("#save output"), ["1 of 2 answered"]);
    // Saving without the reason asks for it.
    browser.click("#save button");
    assert_eq!(browser.evaluate("document.activeElement.dataset.gives"), "reason");
    browser.fill("[data-question=a-rare] [type=text]", "B-7");
    browser.click("#save button");
    browser.wait_for_download();
}

#[test]
fn an_empty_run_does_not_claim_success() {
    let page = html(&Page { result: &RunResult::default(), model: None, old_model: None, out: "".as_ref() });
    assert!(page.contains("<h1>No script ran</h1>"));
}
