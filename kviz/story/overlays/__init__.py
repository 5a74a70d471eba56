"""What is drawn with a scatter's points. Each overlay gives its own marks, for every painter."""
