import { Component, type ReactNode } from 'react';

interface BoundaryProps {
  fallback(error: unknown): ReactNode;
  /** When this changes, the children get another try. */
  resetBy?: unknown;
  children: ReactNode;
}

/** Shows `fallback` in place of children that throw, and leaves the rest of the app standing. */
export class Boundary extends Component<BoundaryProps, { caught?: { error: unknown } }> {
  override state: { caught?: { error: unknown } } = {};

  static getDerivedStateFromError(error: unknown): { caught: { error: unknown } } {
    return { caught: { error } };
  }

  override componentDidUpdate({ resetBy }: BoundaryProps): void {
    if (this.state.caught && resetBy !== this.props.resetBy) this.setState({ caught: undefined });
  }

  override render(): ReactNode {
    return this.state.caught ? this.props.fallback(this.state.caught.error) : this.props.children;
  }
}
