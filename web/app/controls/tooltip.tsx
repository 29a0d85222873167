import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { useController } from "../state/controller.ts";

const MARGIN = 8;

/**
 * The page's single tooltip, shown for any element with `data-tip`. Also toggles the selected sample when an element
 * with `data-sample` is clicked.
 */
export function Tooltip() {
  const { selectedSampleId } = useController();
  const [tip, setTip] = useState<{ text: string; bounds: DOMRect }>();
  const tooltipRef = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const listenerController = new AbortController();
    const findDataElement = ({ target }: Event, name: string) =>
      target instanceof Element ? target.closest<HTMLElement>(`[data-${name}]`) : null;
    const showTooltip = (event: Event) => {
      const element = findDataElement(event, "tip");
      setTip(element ? { text: element.dataset.tip ?? "", bounds: element.getBoundingClientRect() } : undefined);
    };
    const selectSample = (event: Event) => {
      const sample = findDataElement(event, "sample")?.dataset.sample;
      if (sample !== undefined) selectedSampleId.value = sample === selectedSampleId.value ? undefined : sample;
    };
    const hideTooltip = () => setTip(undefined);
    for (const type of ["pointerover", "focusin"]) addEventListener(type, showTooltip, listenerController);
    for (const type of ["scroll", "focusout", "hashchange"]) addEventListener(type, hideTooltip, listenerController);
    addEventListener("keydown", ({ key }) => key === "Escape" && hideTooltip(), listenerController);
    addEventListener("click", selectSample, listenerController);
    return () => listenerController.abort();
  }, [selectedSampleId]);
  useLayoutEffect(() => {
    if (!tip || !tooltipRef.current) return;
    const { offsetWidth: width, offsetHeight: height, style } = tooltipRef.current;
    const { left, right, top, bottom } = tip.bounds;
    style.left = `${Math.max(Math.min((left + right - width) / 2, innerWidth - width - 3 * MARGIN), MARGIN)}px`;
    style.top = `${top > height + 2 * MARGIN ? top - height - MARGIN : bottom + MARGIN}px`;
  }, [tip]);
  return tip ? (
    <div ref={tooltipRef} class="tooltip" role="tooltip">
      {tip.text}
    </div>
  ) : null;
}
