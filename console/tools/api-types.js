// Writes the API's types, as the global namespace Api, from the gateway's OpenAPI document.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

const [source, target] = process.argv.slice(2);
const { paths, components } = JSON.parse(readFileSync(source, "utf8"));

/** @type {(schema: any) => string} */
function typeOf(schema) {
  if (schema.$ref) return `Api.${schema.$ref.split("/").at(-1)}`;
  if (schema.enum) return schema.enum.map((value) => `"${value}"`).join(" | ");
  if (schema.items) return `${typeOf(schema.items)}[]`;
  if (schema.additionalProperties) return `Record<string, ${typeOf(schema.additionalProperties)}>`;
  if (!schema.properties) return schema.type === "integer" ? "number" : schema.type;
  const fields = Object.entries(schema.properties).map(
    ([name, field]) => `${name}${field["x-optional"] ? "?" : ""}: ${typeOf(field)}`,
  );
  return `{ ${fields.join("; ")} }`;
}

/** @type {(operation: any) => string} */
function method({ operationId, parameters, requestBody, responses }) {
  const fieldsIn = (place) =>
    Object.fromEntries(parameters.filter((each) => each.in === place).map(({ name, schema }) => [name, schema]));
  const body = requestBody?.content["application/json"]?.schema.properties;
  const path = typeOf({ properties: fieldsIn("path") });
  const rest = typeOf({ properties: { ...fieldsIn("query"), ...body } });
  const reply = typeOf(Object.values(responses[200].content)[0].schema);
  return `    ${operationId}: { request: ${path} & Given<${rest}>; reply: ${reply} };`;
}

const types = Object.entries(components.schemas).map(([name, schema]) => {
  const outer = ["Api", ...name.split(".")];
  const own = outer.pop();
  return `declare namespace ${outer.join(".")} { type ${own} = ${typeOf(schema)}; }`;
});

mkdirSync(dirname(target), { recursive: true });
writeFileSync(
  target,
  `${types.join("\n")}
declare namespace Api {
  /** A request may leave any field out. */
  type Given<T> = T extends (infer Item)[] ? Given<Item>[] : T extends object ? { [K in keyof T]?: Given<T[K]> } : T;
  type Method = keyof Methods;
  type Request<M extends Method> = Methods[M]["request"];
  type Reply<M extends Method> = Methods[M]["reply"];
  interface Methods {
${Object.values(paths).flatMap(Object.values).map(method).join("\n")}
  }
}
`,
);
