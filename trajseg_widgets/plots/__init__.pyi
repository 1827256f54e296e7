from .dp_table import plot_dp_table as plot_dp_table
from .matrix import plot_matrix as plot_matrix
from .ranking import plot_ranking as plot_ranking
from .stability import plot_envelope as plot_envelope
from .stability import plot_stability as plot_stability
from .state_graph import plot_state_graph as plot_state_graph
from .timeline import plot_timeline as plot_timeline
from .track_map import plot_map as plot_map
