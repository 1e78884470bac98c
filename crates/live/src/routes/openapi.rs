//! A route with its description, and the OpenAPI document that the routes make.

use std::sync::Arc;

use axum::handler::Handler;
use axum::http::Method;
use axum::routing::{MethodRouter, on};
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value, json};

use crate::server::App;
use misheard_server::Refusal;

pub(super) const JSON: &str = "application/json";

type SchemaOf = fn(&mut SchemaGenerator) -> Schema;

pub(super) struct Route {
    pub path: &'static str,
    pub handler: MethodRouter<Arc<App>>,
    method: Method,
    operation: Value,
    /// Each with the place of the parameters that are its fields.
    parameters: Vec<(&'static str, SchemaOf)>,
    body: Option<(&'static str, SchemaOf)>,
    answer: Option<(u16, SchemaOf)>,
}

impl Route {
    pub fn new<T: 'static>(
        method: Method,
        path: &'static str,
        handler: impl Handler<T, Arc<App>>,
        summary: &str,
    ) -> Self {
        let handler = on(method.clone().try_into().expect("the method is a usual one"), handler);
        let operation = json!({ "summary": summary });
        Self { path, handler, method, operation, parameters: Vec::new(), body: None, answer: None }
    }

    pub fn description(mut self, text: &str) -> Self {
        self.operation["description"] = text.into();
        self
    }

    pub fn query<T: JsonSchema>(mut self) -> Self {
        self.parameters.push(("query", T::json_schema));
        self
    }

    pub fn headers<T: JsonSchema>(mut self) -> Self {
        self.parameters.push(("header", T::json_schema));
        self
    }

    pub fn takes<T: JsonSchema>(mut self, media_type: &'static str, is_required: bool) -> Self {
        self.body = Some((media_type, SchemaGenerator::subschema_for::<T>));
        self.operation["requestBody"] = json!({ "required": is_required });
        self
    }

    /// An answer that is not JSON, or the other forms of one that is.
    pub fn gives(mut self, status: u16, description: &str, media_types: &[&str]) -> Self {
        let response = &mut self.operation["responses"][status.to_string()];
        response["description"] = description.into();
        media_types.iter().for_each(|media_type| response["content"][media_type] = json!({}));
        self
    }

    pub fn gives_json<T: JsonSchema>(mut self, status: u16, description: &str, other_types: &[&str]) -> Self {
        self.answer = Some((status, SchemaGenerator::subschema_for::<T>));
        self.gives(status, description, other_types)
    }

    /// A key that may be left out of a request is always there in an answer, so each has its own generator.
    fn operation(&self, requests: &mut SchemaGenerator, answers: &mut SchemaGenerator) -> Value {
        let mut operation = self.operation.clone();
        let parameters = self.parameters.iter().flat_map(|(place, schema)| parameters(place, &schema(requests)));
        if let parameters @ [_, ..] = &parameters.collect::<Vec<_>>()[..] {
            operation["parameters"] = parameters.into();
        }
        if let Some((media_type, schema)) = self.body {
            operation["requestBody"]["content"][media_type]["schema"] = schema(requests).into();
        }
        if let Some((status, schema)) = self.answer {
            operation["responses"][status.to_string()]["content"][JSON]["schema"] = schema(answers).into();
        }
        operation["responses"]["default"] = json!({ "$ref": "#/components/responses/Error" });
        operation
    }
}

fn parameters(place: &str, fields: &Schema) -> Vec<Value> {
    let parameter = |(name, schema): (&String, &Value)| {
        let mut schema = schema.clone();
        // An optional parameter is left out; it cannot be null.
        if let Some(kind) = schema["type"].get(0) {
            schema["type"] = kind.clone();
        }
        let mut parameter = json!({ "name": name, "in": place });
        if let Some(description) = schema.as_object_mut().and_then(|schema| schema.shift_remove("description")) {
            parameter["description"] = description;
        }
        parameter["schema"] = schema;
        parameter
    };
    fields.get("properties").and_then(Value::as_object).into_iter().flatten().map(parameter).collect()
}

pub(super) fn document(routes: &[Route]) -> Value {
    let settings = SchemaSettings::draft2020_12().with(|it| it.definitions_path = "/components/schemas".into());
    let mut requests = settings.clone().for_deserialize().into_generator();
    let mut answers = settings.for_serialize().into_generator();
    let mut paths = json!({});
    for route in routes {
        let path = &mut paths[route.path];
        if route.path.contains("{id}") {
            path["parameters"] =
                json!([{ "name": "id", "in": "path", "required": true, "schema": { "type": "string" } }]);
        }
        path[route.method.as_str().to_lowercase()] = route.operation(&mut requests, &mut answers);
    }
    let refusal = answers.subschema_for::<Refusal>();
    let mut schemas = requests.take_definitions(true);
    schemas.extend(answers.take_definitions(true));
    json!({
        "openapi": "3.1.0",
        "info": {
            "title": "misheard live captions",
            "version": "1",
            "description": "The host's token may do everything. \
                A listener's key only reads its own recording, without unclear lines.",
        },
        "security": [{ "bearer": [] }, { "query": [] }],
        "paths": paths,
        "components": {
            "securitySchemes": {
                "bearer": { "type": "http", "scheme": "bearer" },
                "query": { "type": "apiKey", "in": "query", "name": "token" },
            },
            "responses": { "Error": { "description": "A refusal", "content": { JSON: { "schema": refusal } } } },
            "schemas": schemas,
        },
    })
}
