import * as z from "zod/mini";
import { EQUIVALENCE_RULE } from "../model/index.ts";

// The format of `.tfmoved.json`. `npm run schema` makes `tfmoved.schema.json` of it. A `meta` rule is for editors: the
// reader checks the same with a message of its own.

export const SETTINGS_VERSION = 1;
/** A name becomes part of the names of script files. */
export const ENVIRONMENT_NAME = /^[\w.-]+$/;

/** Made on demand, since most runs have no such file. */
export function settingsSchema() {
  const text = z.string().check(z.minLength(1));
  const optional = <T extends z.ZodMiniType>(schema: T, description: string) =>
    z.optional(schema).check(z.describe(description));

  const address = text.check(
    z.meta({
      description: "A resource or a module, or an instance of one. * is any part of a name, and [*] any key.",
      pattern: "^.+\\..+$",
    }),
  );
  const object = optional(
    text,
    "A hash of the object's ID, so that the answer does not apply to another object at that address.",
  );
  const environment = z
    .strictObject({
      state: optional(text, "Its state file."),
      workspace: optional(text, "Its workspace."),
      varFiles: optional(z.array(text), "Its variable files. A later one wins."),
      backendConfig: optional(
        z.array(text).check(z.minLength(1)),
        "What init takes as -backend-config: files, or KEY=VALUE.",
      ),
    })
    .check(
      z.meta({
        oneOf: [{ required: ["state"] }, { anyOf: [{ required: ["workspace"] }, { required: ["backendConfig"] }] }],
      }),
    );

  return z
    .strictObject({
      $schema: z.optional(text),
      version: z.optional(z.literal(SETTINGS_VERSION)).check(z.describe("The version of this file's format.")),
      ignore: optional(
        z.array(text.check(z.meta({ pattern: EQUIVALENCE_RULE.source }))),
        "Attribute differences to ignore: everything:TYPE:ATTR, whitespace:TYPE:ATTR or prefix:TYPE:ATTR:PREFIX.",
      ),
      environments: optional(
        z.record(z.string().check(z.meta({ pattern: ENVIRONMENT_NAME.source })), environment),
        "The environments that run this configuration, by name.",
      ),
      moves: optional(
        z.array(z.strictObject({ from: address, to: address, object })),
        "Confirmed moves that no moved block records.",
      ),
      notMoves: optional(z.array(z.strictObject({ from: address, to: address })), "Rejected moves."),
      destroy: optional(z.array(z.strictObject({ address, object })), "Objects that are meant to be destroyed."),
      waivers: optional(
        z.array(
          z.strictObject({
            id: text.check(z.describe("The ID that check gives for the finding.")),
            reason: z.string().check(z.regex(/\S/), z.describe("Why the finding does no harm.")),
          }),
        ),
        "Findings of check, in the files of this folder, that are accepted for one change.",
      ),
    })
    .check(
      z.meta({
        title: ".tfmoved.json",
        description: "The settings of tfmoved for one root module. Paths are relative to that module.",
        required: ["version"],
      }),
    );
}

export type SettingsFile = z.infer<ReturnType<typeof settingsSchema>>;
