import { useEffect } from "preact/hooks";

/** When the focused element is removed, moves the focus to its nearest remaining section, header or main ancestor. */
export function useFocusRetention(): void {
  useEffect(() => {
    let focusPath: Element[] = [];
    const onFocusIn = (event: FocusEvent) => {
      focusPath = event.composedPath().filter((node) => node instanceof Element);
    };
    const observer = new MutationObserver(() => {
      if (document.activeElement !== document.body || focusPath[0]?.isConnected !== false) return;
      const container = focusPath.find((node) => node.isConnected && node.matches("section, header, main"));
      if (!(container instanceof HTMLElement)) return;
      if (!container.hasAttribute("tabindex")) container.tabIndex = -1;
      container.focus({ preventScroll: true });
    });
    addEventListener("focusin", onFocusIn);
    observer.observe(document.body, { childList: true, subtree: true });
    return () => {
      removeEventListener("focusin", onFocusIn);
      observer.disconnect();
    };
  }, []);
}
