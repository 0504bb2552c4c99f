"""What every proof needs: values, the evaluator, formulas and their clauses, and the general rules."""
