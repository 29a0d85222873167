// A corner of the table, with each row's and column's role marked. A line of numbers can be given another.

import { buildPreview, type PreviewLine } from "../../export/plan-tables.ts";
import type { Assembly } from "../../import/assemble/assemble.ts";
import { ScrollArea } from "../../views/blocks.tsx";
import { toggleItem } from "../controls/fields.tsx";
import { useController } from "../state/controller.ts";

function RoleSelect({
  line: { name, role, evidence },
  expressionLabel,
}: {
  line: PreviewLine;
  expressionLabel: "gene" | "sample";
}) {
  const controller = useController();
  const { keep = [], setAside = [], drop = [] } = controller.workspace.state.study.choices;
  if (role === "text") return <small class="role">annotation</small>;
  const setRole = (newRole: string) =>
    controller.updateChoices({
      keep: toggleItem(keep, name, newRole === "expression"),
      setAside: toggleItem(setAside, name, newRole === "annotation"),
      drop: toggleItem(drop, name, newRole === "left out"),
    });
  return (
    <select
      class="role"
      aria-label={`Role of ${name}`}
      title={evidence}
      value={role}
      onChange={(event) => setRole(event.currentTarget.value)}
    >
      <option value="expression">{expressionLabel}</option>
      <option value="annotation">annotation</option>
      {expressionLabel === "gene" && <option value="left out">left out</option>}
    </select>
  );
}

const getCssClass = ({ role }: PreviewLine) => (role === "expression" ? "" : "excluded");

export function Preview({ assembly }: { assembly: Assembly }) {
  const { genes, samples, heading, formatCell } = buildPreview(assembly);
  const title = `A corner of ${assembly.plan.tables[0].file}${assembly.sourceTables[0].genesIn === "rows" ? "" : ", turned so that genes run down"}`;
  return (
    <figure>
      <figcaption>{title}</figcaption>
      <ScrollArea label={title} hasMaxHeight={false}>
        <table class="preview">
          <thead>
            <tr>
              <th scope="col">{heading || "Gene"}</th>
              {samples.map((line, i) => (
                <th key={i} scope="col" class={`number ${getCssClass(line)}`}>
                  <span>{line.name}</span> <RoleSelect line={line} expressionLabel="sample" />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {genes.map((gene, i) => (
              <tr key={i} class={getCssClass(gene)}>
                <th scope="row">
                  <span>{gene.name}</span> <RoleSelect line={gene} expressionLabel="gene" />
                </th>
                {samples.map((sample, j) => (
                  <td key={j} class={`number ${getCssClass(sample)}`}>
                    {formatCell(gene, sample)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </ScrollArea>
    </figure>
  );
}
