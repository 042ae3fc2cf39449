/** Whether a target has all the features that something needs, and none of those with a `!`. */
export function meets(features: ReadonlySet<string>, needs: readonly string[] | undefined): boolean {
  return (
    needs === undefined ||
    needs.every((need): boolean => (need[0] === '!' ? !features.has(need.slice(1)) : features.has(need)))
  );
}
