import type { JSX } from "preact";
import { count, grouped, someOf } from "../diagnose/phrases.js";
import { printable } from "../render/printable.js";
import { isNarrowing } from "../report/search.js";
import type { StateChange, StateChangeKind, StateChangeMinion } from "../report/types.js";
import { groupBy } from "../salt/values.js";
import { type Model, type PageSearch, useModel } from "./model.js";
import { JobLink, MinionLink, usePaged } from "./parts.js";
import { useKept } from "./place.js";

const HEADINGS: Record<StateChangeKind, [title: string, hint: string]> = {
  occasional: ["Changed", "the rarest first"],
  drift: ["Drift", "a dry run would change these, and no later run has"],
  "past-drift": ["Past drift", "a later run applied these, or had no need to"],
  "every-run": ["Changed on every run", "a command may lack an unless, onlyif or creates"],
};

/** The changed states, each with only the minions that pass. A minion goes by the latest job in which the state changed. */
export function changesFound(model: Model, search: PageSearch | undefined, onlyMinion?: string): StateChange[] {
  const passes = (note: string, { id, job: key }: StateChangeMinion): boolean => {
    if (!search || !isNarrowing(search.query)) return true;
    const job = model.jobsByKey.get(key);
    return (
      job !== undefined &&
      search.showsRow(job, { id, status: model.statusOf(job, id) ?? "returned", cause: null, note })
    );
  };
  return (model.data.changes?.states ?? []).flatMap((change) => {
    const note = [change.id, change.name, change.fun, change.sls].join(" ");
    const minions = change.minions.filter((each) => each.id === (onlyMinion ?? each.id) && passes(note, each));
    return minions.length === 0 ? [] : [{ ...change, minions }];
  });
}

function runsText(kind: StateChangeKind, minions: StateChangeMinion[]): string {
  const sum = (part: "count" | "runs" | "failed"): number => minions.reduce((all, each) => all + (each[part] ?? 0), 0);
  const failed = sum("failed") > 0 ? `, and failed in ${grouped(sum("failed"))}` : "";
  return `in ${grouped(sum("count"))} of ${count(sum("runs"), kind.endsWith("drift") ? "dry run" : "run")}${failed}`;
}

const toneOf = (line: string): string | undefined => ({ "+": "succeeded", "-": "failed" })[line.charAt(0)];

function ChangedMinions({ change, name }: { change: StateChange; name: string }): JSX.Element {
  const model = useModel();
  const [shown, more] = usePaged(change.minions, 10, "minion", name);
  return (
    <>
      {change.comment && <p>{printable(change.comment)}</p>}
      {shown.map((each) => (
        <div key={each.id}>
          <p>
            <MinionLink id={each.id} /> {runsText(change.kind, [each])}; last in{" "}
            <JobLink jobKey={each.job}>
              {each.last ? `the job that returned at ${model.timeText(each.last)}` : "this job"}
            </JobLink>{" "}
            <span class="faint">{model.placeText(each)}</span>
          </p>
          {each.diff && each.diff.length > 0 && (
            <pre class="diff">
              {each.diff.map((line, number) => (
                <span key={number} class={toneOf(line)}>{`${printable(line)}\n`}</span>
              ))}
            </pre>
          )}
        </div>
      ))}
      {more}
    </>
  );
}

const nameOf = ({ kind, id, fun, name, sls }: StateChange): string => JSON.stringify([kind, id, fun, name, sls]);

function ChangedState({ change }: { change: StateChange }): JSX.Element {
  const { kind, id, name, fun, sls, minions } = change;
  const [isOpen, setOpen] = useKept(`open ${nameOf(change)}`, false);
  const ids = minions.map((each) => each.id);
  return (
    <details class="change" open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>
        <strong>{printable(name === null ? id : `${id}: ${name}`)}</strong>{" "}
        <span class="faint">{printable(sls === null ? `(${fun})` : `(${fun} in ${sls})`)}</span>{" "}
        {runsText(kind, minions)}, on {printable(someOf(ids, 3))}
      </summary>
      {isOpen && <ChangedMinions change={change} name={nameOf(change)} />}
    </details>
  );
}

function Kind({ kind, changes }: { kind: StateChangeKind; changes: StateChange[] }): JSX.Element {
  const [shown, more] = usePaged(changes, 10, "state", kind);
  const [title, hint] = HEADINGS[kind];
  return (
    <section aria-label={title}>
      <h2>
        {title} <span class="faint">{`${count(changes.length, "state")} · ${hint}`}</span>
      </h2>
      <div class="card changes">
        {shown.map((change) => (
          <ChangedState key={nameOf(change)} change={change} />
        ))}
        {more}
      </div>
    </section>
  );
}

export function StateChanges({ changes }: { changes: StateChange[] }): JSX.Element {
  return (
    <>
      {[...groupBy(changes, ({ kind }) => kind)].map(([kind, group]) => (
        <Kind key={kind} kind={kind} changes={group} />
      ))}
    </>
  );
}
