//! Solutions as `solve --format json` writes them.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use puz_compiler::{Diagnostic, Label, Source};
use puz_model::{Rules, Step, Value};
use puz_render::Scene;
use serde_json::Value as Json;
use serde_json::value::RawValue;

use super::{Body, Claim, Written};
use crate::aim::Aim;

/// Its values stay unparsed, which keeps their places and spares a long path much memory.
type Object<'a> = HashMap<String, &'a RawValue>;

/// Objects that hold no path or solution are passed over.
pub fn claims(source: &Arc<Source>) -> Result<Vec<Claim<'_>>, Diagnostic> {
    let mut claims = vec![];
    let mut objects = serde_json::Deserializer::from_str(source.text()).into_iter::<Object>();
    while let Some(object) = objects.next() {
        object.and_then(|object| add_claims(source, &object, &mut claims)).map_err(|error| {
            let offset = objects.byte_offset().min(source.text().len());
            Diagnostic::error(format!("this is not the output of `solve --format json`: {error}"))
                .at(Label::new(source, offset..offset))
        })?;
    }
    if claims.is_empty() {
        return Err(Diagnostic::error(format!(
            "`{}` holds no path or solution to verify",
            source.name()
        )));
    }
    Ok(claims)
}

fn add_claims<'a>(
    source: &'a Arc<Source>,
    object: &Object<'a>,
    claims: &mut Vec<Claim<'a>>,
) -> serde_json::Result<()> {
    let json = |key: &str| object.get(key).map_or("null", |value| value.get());
    let array = |json: &'a str| serde_json::from_str::<Option<Vec<&RawValue>>>(json);
    let case = Some(serde_json::from_str::<Option<usize>>(json("case"))?.unwrap_or(1));
    let question: Option<String> = serde_json::from_str(json("question"))?;
    let answer: Option<String> = serde_json::from_str(json("answer"))?;
    let aim = question.as_deref().map(Aim::of);
    let mut claim = |answer, body| claims.push(Claim { case, aim, answer, source, body });
    let steps = |json: &'a str| match json.starts_with('[') {
        true => Ok(Some(Body::Steps(json))),
        false => array(json).map(|_| None),
    };

    if let Some(path) = steps(json("steps"))? {
        claim(answer.clone(), path);
    }
    for solution in array(json("solutions"))?.unwrap_or_default() {
        claim(answer.clone(), Body::Typed(serde_json::from_str::<String>(solution.get())?.into()));
    }
    let lists_orders = question.as_deref().is_some_and(|question| question.ends_with("orders"));
    for item in array(json("all"))?.filter(|_| !lists_orders).unwrap_or_default() {
        match serde_json::from_str::<String>(item.get()) {
            Ok(solution) => claim(None, Body::Typed(solution.into())),
            Err(_) => {
                let path: Object = serde_json::from_str(item.get())?;
                let listed = steps(path.get("steps").map_or("null", |steps| steps.get()))?;
                claim(
                    path.get("cost").map(|cost| cost.get().into()),
                    listed.unwrap_or(Body::Steps("[]")),
                );
            }
        }
    }
    Ok(())
}

struct SavedStep {
    json: Json,
    range: Range<usize>,
}

/// `array` must be a part of `text`, and well-formed.
pub fn steps<'a>(text: &'a str, array: &'a str) -> impl Iterator<Item = Box<dyn Written + 'a>> {
    let steps: Vec<&RawValue> = serde_json::from_str(array).unwrap_or_default();
    steps.into_iter().map(RawValue::get).map(move |step| {
        let range = text.substr_range(step).expect("a part of the text").into();
        let json = serde_json::from_str(step).unwrap_or_default();
        Box::new(SavedStep { json, range }) as Box<dyn Written>
    })
}

impl Written for SavedStep {
    fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// Any key but `move` may be left out.
    fn fit(&self, scene: &Scene, step: &Step) -> Option<u8> {
        let rules = &*scene.model.rules;
        let site = step.site.as_ref();
        let agrees = |key: &str, value: Option<Value>| {
            self.json[key].is_null()
                || value.is_some_and(|value| stands_for(&self.json[key], &value, rules))
        };
        let length = site.map_or(1, |site| site.length);
        let fits = self.json["move"] == *rules.moves().moves[step.operator].name
            && agrees("from", site.map(|site| site.from.clone()))
            && agrees("to", site.map(|site| site.to.clone()))
            && agrees("dir", site.and_then(|site| site.direction).map(Value::Pair))
            && agrees("length", Some(Value::Int(length.into())))
            && agrees("args", Some(step.arguments.iter().cloned().collect()));
        fits.then_some(u8::from(length > 1))
    }
}

fn stands_for(json: &Json, value: &Value, rules: &Rules) -> bool {
    match (json, value) {
        (Json::Array(parts), Value::Pair(pair)) => parts[..] == [pair.row, pair.col],
        (Json::Array(parts), Value::List(list)) => {
            let item = |(part, at)| list.get(at).is_some_and(|item| stands_for(part, &item, rules));
            parts.len() as u64 == list.len() && parts.iter().zip(0..).all(item)
        }
        (Json::String(text), _) => *text == rules.show(value),
        (Json::Number(number), Value::Int(wanted)) => number.as_i64() == Some(*wanted),
        (Json::Number(number), _) => number.as_f64() == value.as_decimal().ok(),
        (Json::Bool(truth), Value::Bool(wanted)) => truth == wanted,
        _ => false,
    }
}
