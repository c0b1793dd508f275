// What the editor needs from the page, and the engine's answers. Offsets count UTF-16 units.

export interface Place {
  from: number;
  to: number;
}

export interface Analysis {
  tokens: [from: number, to: number, kind: string][];
  diagnostics: ({ severity: "error" | "warning"; message: string; hints?: string[] } & Partial<Place>)[];
}

export interface Answers {
  Hover: { location: Place; text: string } | null;
  Completions: { label: string; class: string; detail: string }[];
  Definition: Place | null;
}

/** A property's verdict, shown beside its line. */
export interface Mark {
  from: number;
  tone: string;
  glyph: string;
  title: string;
}

/** Takes an `EditorQuery` about the present text and gives an `EditorAnswer`, both as JSON. */
export type Ask = (query: string) => Promise<string>;

const QUERIES = { Hover: "Hover", Completions: "Complete", Definition: "Definition" };

/** Undefined if the engine had no answer. */
export async function query<Kind extends keyof Answers>(
  ask: Ask,
  kind: Kind,
  offset: number,
): Promise<Answers[Kind] | undefined> {
  const answer: Partial<Answers> | null = JSON.parse(
    await ask(JSON.stringify({ [QUERIES[kind]]: { offset } })),
  );
  return answer?.[kind];
}
