// What counts as a declaration in each grammar, by the names that the grammar gives its nodes.
import type { Grammar } from "../languages.ts";
import { partsOf, type SyntaxNode } from "../trees/syntax_tree.ts";

/** Gives the name that a node declares, or undefined if this one is no entry after all. */
type Namer = (node: SyntaxNode) => string | undefined;

export interface Rules {
  declarations: Record<string, Namer>;
  /** Like declarations, but the name is free text: a test's, or a selector. */
  titles?: Record<string, Namer>;
  /** Whether a declaration can be one of several that make up one function. */
  isOverload?: (node: SyntaxNode) => boolean;
  /** Nodes that belong to the one declaration inside them, such as `export`. */
  wrappers?: readonly string[];
  /** Decorators and attributes, which belong to the declaration after them. */
  marks?: readonly string[];
  /** How a comment starts that documents what follows, even across an empty line. */
  docComment?: RegExp;
  /** The first of a run of line comments that does so, as in RDoc. */
  docOpener?: string;
}

export const COMMENTS = ["comment", "line_comment", "block_comment"];

const field = (node: SyntaxNode | null | undefined, name: string) =>
  node?.childForFieldName(name) ?? undefined;
const byName: Namer = (node) => withDots(field(node, "name")?.text);
const named = (...types: string[]) => Object.fromEntries(types.map((type) => [type, byName]));
/** `Stack` for `*Stack[T]` or `&mut Stack<T>`. */
const typeName = (node?: SyntaxNode) => node?.descendantsOfType("type_identifier")[0]?.text;

const ofType = (types: RegExp) => (node: SyntaxNode) => types.test(node.type);
const withDots = (name?: string) => name?.replaceAll("::", ".");
const oneLine = (text: string) => text.replace(/\s+/g, " ").trim();

const FUNCTION_VALUES = /^(arrow_function|(generator_)?function(_expression)?|class)$/;
const FUNCTION_WRAPPERS = /^(\w+\.)?(memo|forwardRef|useCallback|debounce|throttle)$/;
/** A function, or a member of a namespace. `items.map` is neither. */
const PLAIN_CALLEE = /^([\w$]+|([A-Z]\w*|_)\.\w+)(\(|$)/;

/** Inside a function only the well-known wrappers count, since `run(() => {})` is common there. */
function isFunction(value: SyntaxNode | undefined, isTopLevel: boolean): boolean {
  if (!value) return false;
  if (/^(parenthesized|as|satisfies)_expression$/.test(value.type)) {
    return isFunction(partsOf(value)[0], isTopLevel);
  }
  if (value.type !== "call_expression") return FUNCTION_VALUES.test(value.type);
  const callee = field(value, "function")!.text;
  return FUNCTION_WRAPPERS.test(callee) || (isTopLevel && PLAIN_CALLEE.test(callee) &&
    argumentsOf(value).some((argument) => isFunction(argument, true)));
}

function argumentsOf(call: SyntaxNode): SyntaxNode[] {
  const list = field(call, "arguments");
  return list ? partsOf(list) : [];
}

/** For `const f = () => {}` and its like. */
const holdingFunction = (name: string, value: string): Namer => (node) => {
  const isTopLevel = /^(program|export_statement)$/.test(node.parent?.parent?.type ?? "");
  return isFunction(field(node, value), isTopLevel)
    ? field(node, name)?.text.replace(".prototype.", ".")
    : undefined;
};

const TEST_CALLEE = /^(Deno\.test|[fx]?(describe|it)|test|suite|context)($|\.)/;

/** For `it("docks", () => {})`, `describe.each(boats)(Ferry.name, () => {})` and their like. */
const byTestTitle: Namer = (node) => {
  if (node.parent?.type !== "expression_statement") return undefined;
  const [title, ...others] = argumentsOf(node);
  const isTest = others.some((other) => isFunction(other, true)) &&
    TEST_CALLEE.test(field(node, "function")!.text);
  return isTest ? titleOf(title) : undefined;
};

/** For RSpec's `it "docks" do`. */
const bySpecTitle: Namer = (node) => {
  const [title] = argumentsOf(node);
  const isTest = title && field(node, "block") &&
    TEST_CALLEE.test(field(node, "method")?.text ?? "");
  return isTest ? titleOf(title) : undefined;
};

function titleOf({ type, text }: SyntaxNode): string {
  return oneLine(type.endsWith("string") ? text.slice(1, -1) : text);
}

/** For a rule of CSS: `a:hover, .boat` or `@media print`. */
const byPrelude: Namer = (node) => {
  const block = node.lastChild!;
  const prelude = node.text.slice(0, block.startIndex - node.startIndex);
  return /block(_list)?$/.test(block.type) ? oneLine(prelude) : undefined;
};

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
    export_statement: (node) => isFunction(field(node, "value"), true) ? "default" : undefined,
  },
  titles: { call_expression: byTestTitle },
  isOverload: ofType(/^(abstract_)?(function|method)_/),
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

const byDeclarator: Namer = (node) => withDots(declarators(node).at(-1)?.text);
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
  isOverload: ofType(/^(function_definition|(field_)?declaration)$/),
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
    // The last of several overloads has no decorator, but follows one that has.
    isOverload: ({ parent, previousNamedSibling: above }) =>
      [parent, above].some((node) => node?.type === "decorated_definition"),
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
    isOverload: ofType(/^(method|constructor)_/),
    marks: ["annotation", "marker_annotation"],
  },
  scala: {
    declarations: {
      ...named("class_definition", "object_definition", "trait_definition", "enum_definition"),
      ...named("function_definition", "function_declaration", "type_definition"),
      ...named("given_definition", "package_object"),
    },
    isOverload: ofType(/^function_/),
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
    docComment: /^\/(\/\/(?!\/)|\*\*(?![*/]))/,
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
    isOverload: ofType(/^(method|constructor|operator)_/),
    marks: ["attribute_list"],
  },
  ruby: {
    declarations: named("class", "module", "method", "singleton_method"),
    titles: { call: bySpecTitle },
    docOpener: "##",
  },
  php: {
    declarations: {
      ...named("class_declaration", "interface_declaration", "trait_declaration"),
      ...named("enum_declaration", "function_definition", "method_declaration"),
      namespace_definition: withBody,
    },
    marks: ["attribute_list"],
  },
  shell: { declarations: named("function_definition"), wrappers: ["redirected_statement"] },
  css: {
    declarations: {},
    titles: {
      rule_set: byPrelude,
      at_rule: byPrelude,
      media_statement: byPrelude,
      supports_statement: byPrelude,
      keyframes_statement: byPrelude,
    },
  },
};
