"""What renders a plan: canvas and papers, and the marks that each tool leaves on them."""
