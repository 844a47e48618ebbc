// What counts as a declaration in each grammar, by the names that the grammar gives its nodes.
import type { Grammar } from "../languages.ts";
import type { SyntaxNode } from "../tree_sitter.ts";

/** Gives the name that a node declares, or undefined if this one is no entry after all. */
type Namer = (node: SyntaxNode) => string | undefined;

export interface Rules {
  declarations: Record<string, Namer>;
  /** Nodes that belong to the one declaration inside them, such as `export`. */
  wrappers?: readonly string[];
  /** Decorators and attributes, which belong to the declaration after them. */
  marks?: readonly string[];
}

export const COMMENTS = ["comment", "line_comment", "block_comment"];

const field = (node: SyntaxNode | null | undefined, name: string) =>
  node?.childForFieldName(name) ?? undefined;
const byName: Namer = (node) => field(node, "name")?.text;
const named = (...types: string[]) => Object.fromEntries(types.map((type) => [type, byName]));
/** `Stack` for `*Stack[T]` or `&mut Stack<T>`. */
const typeName = (node?: SyntaxNode) => node?.descendantsOfType("type_identifier")[0]?.text;

const FUNCTION_VALUES = /^(arrow_function|(generator_)?function(_expression)?|class)$/;

/** For `const f = () => {}` and its like. */
const holdingFunction = (name: string, value: string): Namer => (node) =>
  FUNCTION_VALUES.test(field(node, value)?.type ?? "")
    ? field(node, name)?.text.replace(".prototype.", ".")
    : undefined;

const ECMASCRIPT: Rules = {
  declarations: {
    ...named("class_declaration", "abstract_class_declaration", "method_definition"),
    ...named("function_declaration", "generator_function_declaration", "function_signature"),
    ...named("interface_declaration", "type_alias_declaration", "enum_declaration"),
    ...named("internal_module", "module", "abstract_method_signature"),
    method_signature: (node) => node.parent?.type === "class_body" ? byName(node) : undefined,
    variable_declarator: holdingFunction("name", "value"),
    public_field_definition: holdingFunction("name", "value"),
    field_definition: holdingFunction("property", "value"),
    pair: holdingFunction("key", "value"),
    assignment_expression: holdingFunction("left", "right"),
    export_statement: (node) =>
      FUNCTION_VALUES.test(field(node, "value")?.type ?? "") ? "default" : undefined,
  },
  wrappers: [
    "export_statement",
    "ambient_declaration",
    "lexical_declaration",
    "variable_declaration",
    "expression_statement",
  ],
  marks: ["decorator"],
};

/** The declarators around a name, outermost first: `*f(void)`, `f(void)`, `f`. */
function declarators(node: SyntaxNode): SyntaxNode[] {
  const chain: SyntaxNode[] = [];
  for (let inner = field(node, "declarator"); inner;) {
    chain.push(inner);
    const isBare = /^(reference|parenthesized)_declarator$/.test(inner.type);
    inner = isBare ? inner.lastNamedChild ?? undefined : field(inner, "declarator");
  }
  return chain;
}

const byDeclarator: Namer = (node) => declarators(node).at(-1)?.text;
const withBody: Namer = (node) => field(node, "body") && byName(node);
/** In a function, `Lock guard(mutex);` only looks like one. */
const prototype: Namer = (node) =>
  declarators(node).at(-2)?.type === "function_declarator" &&
    node.parent?.type !== "compound_statement"
    ? byDeclarator(node)
    : undefined;

const C_FAMILY: Rules = {
  declarations: {
    ...named("namespace_definition", "alias_declaration", "concept_definition"),
    function_definition: byDeclarator,
    type_definition: byDeclarator,
    declaration: prototype,
    field_declaration: prototype,
    struct_specifier: withBody,
    union_specifier: withBody,
    enum_specifier: withBody,
    class_specifier: withBody,
  },
  wrappers: ["template_declaration", "type_definition", "declaration", "field_declaration"],
  marks: ["attribute_declaration", "attribute_specifier"],
};

export const RULES: Record<Grammar, Rules> = {
  javascript: ECMASCRIPT,
  typescript: ECMASCRIPT,
  tsx: ECMASCRIPT,
  python: {
    declarations: {
      ...named("class_definition", "function_definition"),
      type_alias_statement: (node) => node.descendantsOfType("identifier")[0]?.text,
    },
    marks: ["decorator"],
  },
  go: {
    declarations: {
      ...named("function_declaration", "type_spec", "type_alias"),
      method_declaration: (node) => `${typeName(field(node, "receiver"))}.${byName(node)}`,
    },
    wrappers: ["type_declaration"],
  },
  java: {
    declarations: {
      ...named("class_declaration", "interface_declaration", "enum_declaration"),
      ...named("record_declaration", "annotation_type_declaration", "method_declaration"),
      ...named("constructor_declaration", "compact_constructor_declaration"),
    },
    marks: ["annotation", "marker_annotation"],
  },
  scala: {
    declarations: {
      ...named("class_definition", "object_definition", "trait_definition", "enum_definition"),
      ...named("function_definition", "function_declaration", "type_definition"),
      ...named("given_definition", "package_object"),
    },
    marks: ["annotation"],
  },
  rust: {
    declarations: {
      ...named("function_item", "function_signature_item", "macro_definition", "trait_item"),
      ...named("struct_item", "enum_item", "union_item", "type_item"),
      mod_item: withBody,
      impl_item: (node) => typeName(field(node, "type")) ?? field(node, "type")?.text,
    },
    marks: ["attribute_item"],
  },
  c: C_FAMILY,
  cpp: C_FAMILY,
  csharp: {
    declarations: {
      ...named("namespace_declaration", "class_declaration", "struct_declaration"),
      ...named("interface_declaration", "enum_declaration", "record_declaration"),
      ...named("delegate_declaration", "method_declaration", "local_function_statement"),
      ...named("constructor_declaration", "destructor_declaration"),
      operator_declaration: (node) => `operator${field(node, "operator")?.text ?? ""}`,
    },
    marks: ["attribute_list"],
  },
  ruby: { declarations: named("class", "module", "method", "singleton_method") },
  php: {
    declarations: {
      ...named("class_declaration", "interface_declaration", "trait_declaration"),
      ...named("enum_declaration", "function_definition", "method_declaration"),
      namespace_definition: withBody,
    },
    marks: ["attribute_list"],
  },
  shell: { declarations: named("function_definition"), wrappers: ["redirected_statement"] },
};
